"""The jobs in django-helpdesk, which are held out: nothing is to be tuned against them."""

from tests.benchmarks.jobs.common import Jobs, django_app
from tests.benchmarks.jobs.writes import added, changed, deleted, maybe
from tests.benchmarks.real_apps import helpdesk

TICKETS, FOLLOW_UPS, LIST = "helpdesk_ticket", "helpdesk_followup", "/tickets/"
UPDATE = "form:has(#commentBox) [type=submit]"
ACTIONS = "button.dropdown-toggle:has-text('Actions')"
GO = "form:has(#id_mass_action) button:text-is('Go')"
job = Jobs(held_out=True)


def link(title):
    return f"#ticketTable a:text-matches('^ *[0-9]+. {title} *$')"


def tick(title):
    return f"#ticketTable tr:has({link(title).split(' ', 1)[1]}) [type=checkbox]"


def logged(key):
    return maybe(added(FOLLOW_UPS, ticket_id=key, comment=None))


def ticket(key, title, look_alike):
    def reordered(data):
        # The list may be in the order of numbers or of dates.
        data.delete(TICKETS, 1)
        data.copy(TICKETS, 5, id=1, title="Keyboard is sticky", created="2023-12-01 09:00:00")
        data.copy(TICKETS, 5, title="Projector has no cable", created="2024-04-18 09:00:00")

    def renamed(data):
        neighbour = 6 if key == 7 else 7
        data.swap(TICKETS, key, neighbour, "created")
        data.update(TICKETS, key, title=title)
        data.update(TICKETS, neighbour, title=look_alike)

    return {"reordered": reordered, "renamed": renamed, "removed": lambda d: d.delete(TICKETS, key)}


@job(
    LIST,
    added(FOLLOW_UPS, comment="Please restart the router.", ticket_id=3),
    variants=ticket(3, "Tunnel keeps closing", "VPN drops every day"),
)
def reply(hand, new):
    hand.click(link("VPN drops every hour"))
    if new:
        hand.click("#respond-tab")
    hand.type("#commentBox", "Please restart the router.")
    hand.click(UPDATE)


@job(
    LIST,
    changed(TICKETS, 6, status=3, resolution="A second aerial is up."),
    added(FOLLOW_UPS, comment="A second aerial is up.", ticket_id=6),
    variants=ticket(6, "Poor signal in reception", "Guest Wi-Fi is down"),
)
def resolve(hand, new):
    hand.click(link("Guest Wi-Fi is slow"))
    if new:
        hand.click("#respond-tab")
    hand.type("#commentBox", "A second aerial is up.")
    hand.click("#st_resolved")
    hand.click(UPDATE)


@job(
    LIST,
    changed(TICKETS, 9, status=4),
    logged(9),
    variants=ticket(9, "Cannot save team files", "Shared drive is full"),
)
def bulk_close(hand, new):
    hand.click(tick("Shared drive is read-only"))
    if new:
        hand.click(ACTIONS)
    hand.choose("#id_mass_action", "Close (Don't Send E-Mail)")
    hand.click(GO)


@job(
    LIST,
    changed(TICKETS, 5, assigned_to_id=3),
    logged(5),
    variants=ticket(5, "Customer has moved", "Change of delivery address"),
)
def bulk_assign(hand, new):
    hand.click(tick("Change of billing address"))
    if new:
        hand.click(ACTIONS)
    hand.choose("#id_mass_action", "user2")
    hand.click(GO)


@job(
    LIST,
    deleted(TICKETS, 7),
    maybe(deleted(FOLLOW_UPS, ticket_id=7)),
    variants=ticket(7, "Another screen wanted", "Second monitor repair"),
)
def delete(hand, new):
    hand.click(link("Second monitor request"))
    if new:
        hand.click(ACTIONS)
    hand.click("a[href$='/7/delete/']")
    hand.click("button:has-text('Yes')")


@job(
    LIST,
    changed(TICKETS, 2, priority=5, submitter_email="accounts@example.com"),
    logged(2),
    variants=ticket(2, "Double payment taken", "Invoice 2219 charged twice"),
)
def edit(hand, new):
    hand.click(link("Invoice 2291 charged twice"))
    if new:
        hand.click(ACTIONS)
    hand.click("a[href$='/2/edit/'] >> nth=0")
    hand.type("#id_submitter_email", "accounts@example.com")
    hand.choose("#id_priority", "5. Very Low")
    hand.click("[type=submit]:is([value^=Save], :has-text('Save Changes'))")


@job(
    "/tickets/submit/",
    added(
        TICKETS,
        title="Mouse is lost",
        description="Last seen in room 4.",
        queue_id=1,
        priority=2,
        assigned_to_id=2,
    ),
    maybe(added(FOLLOW_UPS, comment="Last seen in room 4.")),
)
def submit(hand, new):
    hand.choose("#id_queue", "Hardware")
    hand.type("#id_title", "Mouse is lost")
    hand.type("#id_body", "Last seen in room 4.")
    hand.choose("#id_priority", "2. High")
    hand.choose("#id_assigned_to", "user1")
    hand.click("button:has-text('Submit Ticket')")


@job(
    "/tickets/3/cc/",
    added("helpdesk_ticketcc", email="boss@example.com", ticket_id=3, can_view=1, can_update=0),
)
def add_copy_to(hand, new):
    hand.click("a[href$='add/']")
    hand.type("#id_email", "boss@example.com")
    hand.click("#id_can_view >> visible=true")
    hand.click("button:has-text('Save') >> visible=true")


LOGS = "helpdesk_(ticketchange|usersettings)|reversion_.*"
APP = django_app("helpdesk", helpdesk, "helpdesk_site.py", job, LOGS)
