"""A gardening club's forum on django-machina."""

import collections.abc
from datetime import UTC, datetime, timedelta
from unittest import mock

import machina
from project import NEW, configure, pick, serve

# The old version imports this from where it was before Python 3.10.
collections.Iterable = collections.abc.Iterable

APPS = [
    "forum",
    "forum_conversation",
    "forum_conversation.forum_attachments",
    "forum_conversation.forum_polls",
    "forum_feeds",
    "forum_moderation",
    "forum_search",
    "forum_tracking",
    "forum_member",
    "forum_permission",
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "machina.core.context_processors.metadata",
]
MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}

configure(
    ["mptt", "haystack", "widget_tweaks", "machina", *(f"machina.apps.{app}" for app in APPS)],
    ["machina.apps.forum_permission.middleware.ForumPermissionMiddleware"],
    CACHES={"default": MEMORY, "machina_attachments": MEMORY},
    HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
    MACHINA_FORUM_NAME="Garden Club",
    STATICFILES_DIRS=[machina.MACHINA_MAIN_STATIC_DIR],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "DIRS": [machina.MACHINA_MAIN_TEMPLATE_DIR],
            "OPTIONS": {"context_processors": PROCESSORS},
        }
    ],
)

# The first six weeks are on both sides, so that their records keep their ids and addresses.
START = datetime(2024, 1, 26, 8, 0, tzinfo=UTC)
LAST_DAY = pick(42, 84)

# Day, category, name, description.
FORUMS = [
    (0, "Growing", "Vegetables", "From seed to harvest"),
    (0, "Growing", "Fruit", "Trees, bushes and vines"),
    (0, "Growing", "Flowers", "Beds, borders and pots"),
    (0, "Club", "Marketplace", "Buy, sell and swap"),
    (0, "Club", "Events", "Meetings and open days"),
    (0, "Vegetables", "Greenhouse", "Growing under glass"),
    (50, "Growing", "Fruit Trees", "Pruning and grafting"),
    (50, "Club", "Allotments", "Plots and the waiting list"),
]
# Forum, subject, type (1 is sticky, 2 an announcement), and the day of each post.
TOPICS = [
    ("Vegetables", "Read before posting", 2, [1]),
    ("Vegetables", "Sowing calendar", 1, [2, 9, 47]),
    ("Vegetables", "Which potato this year?", 0, [5, 8, 20, 39, 52, 71]),
    ("Vegetables", "Tomato blight", 0, [11, 14, 35, 60, 80]),
    ("Vegetables", "Slugs in the lettuce", 0, [16, 18, 30]),
    ("Vegetables", "Raised bed depth", 0, [22, 26, 66]),
    ("Vegetables", "Leeks going to seed", 0, [33, 45, 55, 57]),
    ("Greenhouse", "Heating on a budget", 0, [12, 21, 62]),
    ("Fruit", "Pruning old apple trees", 0, [4, 13, 28, 49]),
    ("Fruit", "Netting for currants", 0, [24, 37]),
    ("Flowers", "Dahlias over winter", 0, [7, 19]),
    ("Marketplace", "Wheelbarrow for sale", 0, [15, 25, 58]),
    ("Marketplace", "Seed swap list", 0, [27, 32, 40, 69, 77]),
    ("Marketplace", "Wanted: water butt", 0, [36]),
    ("Events", "Spring open day", 0, [29, 38, 74]),
    ("Vegetables", "New posting rules", 2, [46]),
    ("Vegetables", "Tomato blight again", 0, [64, 68, 82]),
    ("Vegetables", "Carrot fly", 0, [53, 63]),
    ("Vegetables", "Raised bed timber", 0, [75]),
    ("Fruit Trees", "Grafting pears", 0, [54, 61]),
    ("Allotments", "Plot 12 is free", 0, [59, 72]),
    ("Marketplace", "Wanted: water pump", 0, [70, 79]),
    ("Marketplace", "Cold frame for sale", 0, [65]),
    ("Events", "Summer open day", 0, [78]),
]
# Day, forum and subject of the topics that await approval.
QUEUE = [
    (31, "Marketplace", "Cheap garden tools"),
    (34, "Fruit", "Fig in a pot"),
    (41, "Vegetables", "Onion sets or seed"),
    (67, "Marketplace", "Cheap garden hoses"),
    (81, "Vegetables", "Asparagus crowns"),
]
REPLIES = [
    "It worked well for me last year.",
    "Mine did better on the sunny side of the plot.",
    "I would wait until the last frost is over.",
    "Ask at the club's shed on Saturday.",
    "Thanks, I will try that and report back.",
]
VOTES = {"Early": pick(3, 4), "Maincrop": pick(2, 6), "Salad": pick(1, 2)}


def on(day):
    """Stops the clock, since the models date themselves."""
    moment = START + timedelta(days=day, minutes=day * 37 % 600)
    return mock.patch("django.utils.timezone.now", return_value=moment)


def model(label):
    from django.apps import apps

    return apps.get_model(label)


def add_users():
    manager = model("auth.User").objects
    with on(0):
        admin = manager.create_superuser(
            "admin", "admin@example.com", "benchmark", date_joined=START
        )
    members = [
        manager.create_user(f"user{n}", date_joined=START - timedelta(days=200 - 15 * n))
        for n in range(1, pick(7, 13))
    ]
    return admin, members


def add_forums():
    manager = model("forum.Forum").objects
    for name in ("Growing", "Club"):
        manager.create(name=name, type=1)
    for day, parent, name, description in FORUMS:
        if day <= LAST_DAY:
            manager.create(name=name, description=description, type=0, parent=forum(parent))
    if NEW:
        forum("Fruit Trees").move_to(forum("Fruit"), "left")
        forum("Allotments").move_to(forum("Marketplace"), "left")


def forum(name):
    return model("forum.Forum").objects.get(name=name)


def topic(subject):
    return model("forum_conversation.Topic").objects.get(subject=subject)


def add_posts(admin, members):
    topics = model("forum_conversation.Topic").objects
    events = [
        (day, index, name, subject, kind, True)
        for name, subject, kind, days in TOPICS
        for index, day in enumerate(days)
    ] + [(day, 0, name, subject, 0, False) for day, name, subject in QUEUE]
    for day, index, name, subject, kind, approved in sorted(events):
        if day > LAST_DAY:
            break
        poster = admin if kind and not index else members[day % (5 if day <= 42 else 7)]
        with on(day):
            if not index:
                topics.create(
                    forum=forum(name), poster=poster, subject=subject, type=kind, status=0
                )
            model("forum_conversation.Post").objects.create(
                topic=topic(subject),
                poster=poster,
                subject=f"Re: {subject}" if index else subject,
                content=REPLIES[index - 1] if index else f"{subject} - all replies are welcome.",
                approved=approved,
            )
    for each in topics.all():
        age = LAST_DAY - (each.created - START).days
        topics.filter(pk=each.pk).update(views_count=age * (2 + each.pk % 5) + each.pk)


def add_poll(members):
    poll = model("forum_polls.TopicPoll").objects.create(
        topic=topic("Which potato this year?"), question="What will you plant?", user_changes=True
    )
    voters = iter([model("auth.User").objects.get(username="admin"), *members])
    for text, count in VOTES.items():
        option = poll.options.create(text=text)
        for _ in range(count):
            option.votes.create(voter=next(voters))


def fill():
    admin, members = add_users()
    add_forums()
    add_posts(admin, members)
    add_poll(members)
    followed = ["Tomato blight", "Seed swap list", "Pruning old apple trees"]
    for subject in followed + pick([], ["Tomato blight again", "Grafting pears"]):
        topic(subject).subscribers.add(admin)


def routes():
    from django.contrib import admin
    from django.urls import include, path

    if NEW:
        board = include("machina.urls")
    else:
        from machina.app import board

        board = include(board.urls)
    return [path("admin/", admin.site.urls), path("", board)]


fill()
urlpatterns = routes()
serve()
