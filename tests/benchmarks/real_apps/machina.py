"""The forum of django-machina, around the gardening club in sites/machina_site.py."""

from tests.benchmarks.real_apps.common import (
    Pair,
    Screen,
    control,
    django_visit,
    part,
    sign_in_as_admin,
    value,
    within,
)


def line(name, *things):
    """A forum, a topic or a post that awaits approval, in a list of them."""
    title = f':has(td > a:text-is("{name}"))'
    return within(name, f".panel-row{title}", f".card-body > .row{title}", *things)


def post(label, text, *things):
    row = f'.post:has-text("{text}")'
    return within(label, row, row, *things)


def reviewed(label, text, *things):
    row = f'.post-review:has-text("{text}")'
    return within(label, row, row, *things)


def box(name, title):
    inner = f':has(h3:has-text("{title}"))'
    return part(name, f".panel{inner}", f".card{inner}")


def link(label):
    return control(label.lower(), f'a:text-is("{label}"):visible')


def twice(label, nth):
    """One of the links that stand both above and below a list."""
    where = ("above", "below")[nth]
    return control(f"{label.lower()}, {where}", f'a:text-is("{label}") >> nth={nth}')


def field(name):
    return control(name.replace("_", " "), f"#id_{name}")


def submit(label):
    return control(label.lower(), f'input[value="{label}"]')


def tool(title):
    return control(title.lower(), f'.editor-toolbar [title^="{title}"]')


def crumb(label):
    return control(f"up to {label}", f'.breadcrumb a:text-is("{label}")')


def share(option):
    row = f'.col-md-6:has(> b:text-is("{option}"))'
    return within(option, row, row, value("share", ".progress-bar"))


TITLE = value("title", "h1")
FOUND = value("number found", ".forum-actions-block p")
OPEN = control("link", "td > a")
TOPICS = value("topics", ".forum-count >> nth=0")
POSTS = value("posts", ".forum-count >> nth=1")
REPLIES = value("replies", ".topic-count >> nth=0")
VIEWS = value("views", ".topic-count >> nth=1")
LAST = value("last post", "[class*=-last-post]")
LAST_BY = value("last poster", "[class*=-last-post] a >> nth=0")
TO_LAST = control("go to the last post", "[class*=-last-post] a >> nth=1")
FEED = control("feed", '[title="RSS feed"]')
STARTED = value("started", ".topic-created")
WHOLE = part("whole", "")
TEXT = value("text", ".post-content p")
BYLINE = value("byline", "small.text-muted")
POSTS_OF_POSTER = value("poster's posts", ".posts-count")
POSTER = control("poster's profile", ".username a")
EDIT = control("edit", '[title="Edit"]')
DELETE = control("delete", '[title="Delete"]')
SUBMITTED = value("submitted", ".post-created")
KIND = value("kind", ".topic-name span")
FORUM = value("forum", ".forum-name a")
# The new styles hide the subjects in a member's list of posts.
TO_POST = control("link", ".subject a", None)
EDITOR = control("editor", ".CodeMirror")
VEGETABLES = "/forum/vegetables-3/"

SCREENS = [
    Screen(
        "index",
        "/",
        [
            value("total posts", ".statistics b >> nth=0"),
            value("total topics", ".statistics b >> nth=1"),
            part("statistics", ".forum-page-statistics"),
            box("growing's forums", "Growing"),
            box("club's forums", "Club"),
            control("search field", "[name=q]"),
            control("search", "form:has([name=q]) button"),
            *map(link, ["Advanced search", "Subscriptions", "View my posts", "Moderation queue"]),
            *map(link, ["Mark forums read", "View unread topics", "Club"]),
            *line("Vegetables", TOPICS, POSTS, LAST, OPEN, link("Greenhouse")),
            *line("Fruit", POSTS, LAST_BY, OPEN, FEED),
            *line("Flowers", TOPICS, value("description", ".forum-description p")),
            *line("Marketplace", TOPICS, LAST, TO_LAST, FEED),
            *line("Events", POSTS, WHOLE),
        ],
    ),
    Screen(
        "forum",
        VEGETABLES,
        [
            TITLE,
            box("announcements", "Announcements"),
            box("topics", "Topics"),
            crumb("Growing"),
            link("Mark subforums read"),
            twice("New topic", 0),
            twice("New topic", 1),
            twice("Mark topics read", 0),
            *line("Greenhouse", POSTS, LAST, OPEN),
            *line("Read before posting", VIEWS, OPEN),
            *line("Sowing calendar", REPLIES),
            *line("Tomato blight", REPLIES, VIEWS, LAST, OPEN, TO_LAST),
            *line("Leeks going to seed", REPLIES, LAST_BY),
            *line("Slugs in the lettuce", STARTED, WHOLE),
            *line("Raised bed depth", VIEWS, OPEN),
        ],
    ),
    Screen(
        "topic with a poll",
        f"{VEGETABLES}topic/which-potato-this-year-4/",
        [
            TITLE,
            value("question", ".question"),
            value("total votes", ".poll-options"),
            *share("Early"),
            *share("Maincrop"),
            *share("Salad"),
            part("poll", ".poll"),
            crumb("Vegetables"),
            link("Change your vote"),
            twice("Post reply", 0),
            twice("Post reply", 1),
            twice("Subscribe", 0),
            control("moderation menu", ".moderation-dropdown button >> nth=0"),
            *post("first post", "replies are welcome", TEXT, POSTS_OF_POSTER, EDIT, DELETE),
            *post("first reply", "It worked well", BYLINE, POSTER, WHOLE),
            *post("second reply", "sunny side", POSTS_OF_POSTER, EDIT),
            *post("third reply", "last frost", TEXT, DELETE),
        ],
    ),
    Screen(
        "followed topic",
        "/forum/marketplace-6/topic/seed-swap-list-12/",
        [
            TITLE,
            crumb("Forum index"),
            twice("Unsubscribe", 0),
            twice("Post reply", 1),
            control("moderation menu", ".moderation-dropdown button >> nth=1"),
            *post("first post", "replies are welcome", TEXT, BYLINE, POSTER, WHOLE),
            *post("first reply", "It worked well", value("subject", ".subject"), DELETE),
            *post("second reply", "sunny side", value("poster", ".username b"), POSTS_OF_POSTER),
        ],
    ),
    Screen(
        "new topic",
        f"{VEGETABLES}topic/create/",
        [
            value("words", ".editor-statusbar .words"),
            value("lines", ".editor-statusbar .lines"),
            part("form", "form.form"),
            *map(field, ["subject", "topic_type", "enable_signature"]),
            EDITOR,
            *map(tool, ["Bold", "Heading", "Create Link"]),
            *map(link, ["Options", "Poll", "Attachments"]),
            *map(submit, ["Preview", "Submit"]),
        ],
    ),
    Screen(
        "reply",
        f"{VEGETABLES}topic/tomato-blight-6/post/create/",
        [
            part("review", ".topic-review"),
            *map(field, ["subject", "lock_topic"]),
            submit("Submit"),
            *reviewed("first post", "replies are welcome", TEXT, BYLINE),
            *reviewed("first reply", "It worked well", BYLINE, value("poster", ".username b")),
            *reviewed("second reply", "sunny side", TEXT, BYLINE),
        ],
    ),
    Screen(
        "move topic",
        "/moderation/topic/tomato-blight-6/move/",
        [
            value("heading", ".topic-move h3"),
            *map(field, ["forum", "lock_topic"]),
            control("move", 'input[value="Move"]', ".topic-move button"),
            control("cancel", ".topic-move a"),
        ],
    ),
    Screen(
        "profile",
        "/member/profile/2/",
        [
            TITLE,
            value("name", ".profile-username h3"),
            value("posts", '.emphasis:has-text("Posts") strong'),
            value("topics", '.emphasis:has-text("Topics") strong'),
            part("statistics", ".profile-content"),
            part("recent posts", ".recent-posts"),
            link("View all"),
            *post("seed swap", "March 6, 2024", BYLINE, TEXT, control("link", "a")),
            *post("wheelbarrow", "Re: Wheelbarrow", BYLINE, control("link", "a")),
        ],
    ),
    Screen(
        "member's posts",
        "/member/profile/2/posts/",
        [
            FOUND,
            part("posts", ".member-posts"),
            *post("blight", "March 1, 2024", BYLINE, TEXT, TO_POST),
            *post("slugs", "Re: Slugs", POSTS_OF_POSTER, POSTER, WHOLE),
            *post("potato", "Jan. 31, 2024", TEXT, TO_POST),
        ],
    ),
    Screen(
        "subscriptions",
        "/member/subscriptions/",
        [
            box("topics", "Topics"),
            link("View my posts"),
            *line("Seed swap list", REPLIES, LAST, TO_LAST),
            *line("Tomato blight", REPLIES, LAST_BY, OPEN),
            *line("Pruning old apple trees", VIEWS, LAST, OPEN),
        ],
    ),
    Screen(
        "unread topics",
        "/tracking/unread-topics/",
        [
            value("number found", FOUND.old, 'p:has-text("unread topics found")'),
            box("topics", "Topics"),
            *line("Spring open day", REPLIES, LAST, OPEN),
            *line("Wanted: water butt", REPLIES, VIEWS, OPEN),
            *line("Wheelbarrow for sale", LAST_BY, TO_LAST),
            *line("Netting for currants", VIEWS, STARTED),
        ],
    ),
    Screen(
        "moderation queue",
        "/moderation/queue/",
        [
            FOUND,
            box("queue", "Moderation queue"),
            *line("Onion sets or seed", SUBMITTED, KIND, OPEN),
            *line("Fig in a pot", FORUM, control("poster", ".post-created a"), WHOLE),
            *line("Cheap garden tools", SUBMITTED, KIND, FORUM, OPEN),
        ],
    ),
    Screen(
        "post to approve",
        "/moderation/queue/29/",
        [
            value("subject", ".alert h4"),
            value("kind", ".alert p"),
            TEXT,
            BYLINE,
            POSTS_OF_POSTER,
            part("post", ".post"),
            control("approve", ".alert .btn-success"),
            link("Disapprove"),
            POSTER,
        ],
    ),
    Screen(
        "own profile",
        "/member/profile/edit/",
        [field("avatar"), EDITOR, tool("Italic"), submit("Submit"), link("Garden Club")],
    ),
    Screen(
        "search",
        "/search/",
        [
            *map(field, ["q", "search_topics", "search_poster_name", "search_forums"]),
            submit("Search"),
            control("quick search field", "[name=q]:not(#id_q)"),
        ],
    ),
]

SHARED = [
    "django-widget-tweaks==1.4.12",
    "markdown2==2.4.13",
    "pillow==9.5.0",
    "setuptools==79.0.1",
]
PACKAGES = {
    "old": [
        "django-machina==0.7.1",
        "django==2.2.28",
        "django-haystack==2.8.1",
        "django-mptt==0.9.1",
        *SHARED,
    ],
    "new": [
        "django-machina==1.3.1",
        "django==4.2.30",
        "django-haystack==3.4.0",
        "django-mptt==0.16.0",
        *SHARED,
    ],
}
VISIT = django_visit("machina_site.py", PACKAGES, sign_in_as_admin)
PAIR = Pair("machina", ("0.7.1", "1.3.1"), True, SCREENS, VISIT)
