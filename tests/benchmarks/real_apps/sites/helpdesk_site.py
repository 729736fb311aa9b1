"""A company's support desk on django-helpdesk."""

from project import NEW, ago, configure, pick, serve

TEAMS = ["account", "pinax.invitations", "pinax.teams", "reversion", "bootstrap4form"]
configure(
    apps=[
        *("django.contrib.sites", "django.contrib.humanize", "rest_framework", "helpdesk"),
        *pick(TEAMS, []),
    ],
    SITE_ID=1,
    LOGIN_URL="/login/",
    HELPDESK_TEAMS_MODE_ENABLED=False,
    # The timeline's script is not part of the package.
    HELPDESK_TICKETS_TIMELINE_ENABLED=False,
)

OPEN, REOPENED, RESOLVED, CLOSED = 1, 2, 3, 4
# Number, title, queue, days before the old visit, and each side's status, priority and owner.
TICKETS = [
    (1, "Printer on floor 2 jams", "Hardware", 70, (CLOSED, 4, "admin"), (CLOSED, 4, "admin")),
    (2, "Invoice 2291 charged twice", "Billing", 41, (OPEN, 2, "admin"), (REOPENED, 1, "admin")),
    (3, "VPN drops every hour", "Network", 33, (OPEN, 3, "admin"), (REOPENED, 2, "admin")),
    (4, "Laptop will not charge", "Hardware", 26, (RESOLVED, 3, "admin"), (CLOSED, 3, "admin")),
    (5, "Change of billing address", "Billing", 19, (OPEN, 4, None), (OPEN, 3, None)),
    (6, "Guest Wi-Fi is slow", "Network", 12, (OPEN, 3, None), (OPEN, 2, None)),
    (7, "Second monitor request", "Hardware", 9, (OPEN, 5, "user1"), (OPEN, 3, "user2")),
    (8, "Refund for unused seats", "Billing", 5, (OPEN, 3, "admin"), (CLOSED, 3, "user1")),
    (9, "Shared drive is read-only", "Network", 2, (REOPENED, 2, "user2"), (OPEN, 3, "user1")),
    (10, "Badge reader is offline", "Access", -8, None, (OPEN, 2, "admin")),
    (11, "Invoice 2340 charged twice", "Billing", -15, None, (OPEN, 2, "admin")),
    (12, "Printer on floor 3 jams", "Hardware", -21, None, (RESOLVED, 4, "admin")),
    (13, "Office Wi-Fi is slow", "Network", -29, None, (OPEN, 3, None)),
    (14, "VPN drops on mobile", "Network", -35, None, (OPEN, 3, "admin")),
    (15, "Licence renewal quote", "Licences", -40, None, (OPEN, 4, None)),
]
# Ticket, days before the old visit, author, title, comment and minutes spent.
FOLLOW_UPS = [
    (3, 31, "admin", "Asked for logs", "Please send the client's log file.", 15),
    (3, 24, "user1", "Logs received", "The tunnel closes when the key is renewed.", 40),
    (2, 20, "admin", "Sent to accounts", "The bank has been asked for a statement.", 25),
    (7, 4, "user1", "Ordered", "Delivery is expected within a month.", 10),
    (3, -10, "admin", "Firmware updated", "The gateway now runs the latest release.", 90),
    (3, -30, "user1", "Asked for logs again", "Please send the gateway's log file.", 15),
    (2, -33, "admin", "Refund failed", "The card has expired.", 30),
]
# Category, title, each side's votes and recommendations.
ARTICLES = [
    ("Connections", "Set up the VPN", (10, 8), (25, 16)),
    ("Connections", "Join the guest Wi-Fi", (4, 2), (10, 8)),
    ("Connections", "Set up the VPN on a phone", None, (4, 2)),
    ("Connections", "Map a shared drive", (5, 5), (8, 7)),
    ("Payments", "Download an invoice", (3, 3), (9, 6)),
    ("Accounts", "Reset a password", None, (6, 5)),
]


def on_day(days_before_old_visit):
    return ago(days_before_old_visit + pick(0, 42))


def add_tickets(users):
    from datetime import timedelta

    from helpdesk.models import FollowUp, Queue, Ticket

    for number, title, name, age, *states in TICKETS:
        if not (state := pick(*states)):
            continue
        queue, _ = Queue.objects.get_or_create(
            title=name, slug=name.lower(), allow_public_submission=True
        )
        Ticket.objects.create(
            id=number,
            created=on_day(age),
            title=title,
            queue=queue,
            status=state[0],
            priority=state[1],
            assigned_to=users.get(state[2]),
            submitter_email=f"customer{number % 4 + 1}@example.com",
            description=f"{title}. It was first noticed on a Monday.",
            due_date=on_day(age - pick(45, 80)),
        )
    for number, age, author, title, comment, minutes in FOLLOW_UPS:
        if NEW or age > 0:
            FollowUp.objects.create(
                ticket_id=number,
                date=on_day(age),
                user=users[author],
                title=title,
                comment=comment,
                public=True,
                time_spent=timedelta(minutes=minutes),
            )
    # Saving stamps a ticket with the present time.
    for number, _, _, age, *_ in TICKETS:
        Ticket.objects.filter(id=number).update(created=on_day(age), modified=ago(number % 3))


def add_articles():
    from helpdesk.models import KBCategory, KBItem

    for name, title, *votes in ARTICLES:
        if not (counts := pick(*votes)):
            continue
        category, _ = KBCategory.objects.get_or_create(
            name=name, title=name, slug=name.lower(), description=f"Help with {name.lower()}."
        )
        KBItem.objects.create(
            category=category,
            title=title,
            question=f"How do I {title[0].lower()}{title[1:]}?",
            answer=f"Open the portal and choose '{title}'.",
            votes=counts[0],
            recommendations=counts[1],
        )


def fill():
    from datetime import datetime

    from django.contrib.auth.models import User
    from django.contrib.humanize.templatetags import humanize
    from django.utils import timezone
    from helpdesk.views import staff

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return ago(0)

        today = now

    # Ages are shown relative to the present, which must be the day of the visit.
    timezone.now = Clock.now
    humanize.datetime = staff.datetime = Clock
    users = {
        name: User.objects.create_superuser(name, f"{name}@example.com", "benchmark")
        for name in ("admin", "user1", "user2")
    }
    add_tickets(users)
    add_articles()


def routes():
    from django.contrib import admin
    from django.urls import include, path

    return [path("admin/", admin.site.urls), path("", include("helpdesk.urls"))]


fill()
urlpatterns = routes()
serve()
