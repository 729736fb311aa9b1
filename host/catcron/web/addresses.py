"""Which of the addresses behind a name may be connected to."""

import ipaddress
import re

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_IPV6_UNICAST = ipaddress.IPv6Network("2000::/3")
# Clash, Surge and sing-box answer every name from this range, and then fetch it by that name.
_FAKE_IP = ipaddress.IPv4Network("198.18.0.0/15")
# A top-level domain starts with a letter, which no spelling of an IP address does.
_DOMAIN = re.compile(r"[^:]+\.[a-z][a-z0-9-]*")
_LOCAL_DOMAIN = re.compile(
    r".*\.(localhost|localdomain|local|lan|home|corp|internal|intranet|private|arpa)"
)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms are delivered to the IPv4 address inside them.
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        return ip.is_global and ip in _IPV6_UNICAST
    return ip.is_global and not ip.is_multicast


def outside_addresses(host: str, addresses: list[str]) -> list[str]:
    """Those that lead to the internet, or none if the host may be on this machine or network."""
    if all(map(is_public, addresses)):
        return addresses
    if _DOMAIN.fullmatch(host) and not _LOCAL_DOMAIN.fullmatch(host):
        # Such a proxy may also give a private IPv6 address, which is left unused.
        return [each for each in addresses if ipaddress.ip_address(each) in _FAKE_IP]
    return []
