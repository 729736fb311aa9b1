"""A garden centre's site on Wagtail."""

# ruff: noqa: E402
import io
import json
from datetime import timedelta

from project import NEW, configure, create_tables, pick, serve

PARTS = "contrib.forms contrib.redirects contrib.search_promotions embeds sites users snippets"
PARTS += " documents images search admin"
configure(
    apps=[
        "project.Shop",
        *(f"wagtail.{name}" for name in PARTS.split()),
        pick("wagtail.core", "wagtail"),
        "taggit",
    ],
    WAGTAIL_SITE_NAME="Garden centre",
    WAGTAILADMIN_BASE_URL="http://127.0.0.1",
    WAGTAIL_ENABLE_UPDATE_CHECK=False,
    WAGTAIL_GRAVATAR_PROVIDER_URL=None,
)

from django.contrib.auth.models import Group, User
from django.core.files.base import ContentFile
from django.core.files.images import ImageFile
from django.core.management import call_command
from django.db import models
from django.urls import include, path
from django.utils import timezone
from django.utils.text import slugify
from django.views.static import serve as serve_file
from modelcluster.fields import ParentalKey
from PIL import Image as Picture
from wagtail.contrib.forms.models import AbstractForm, AbstractFormField, FormSubmission
from wagtail.contrib.redirects.models import Redirect
from wagtail.contrib.search_promotions import models as promotions
from wagtail.documents.models import Document
from wagtail.images.models import Image
from wagtail.snippets.models import register_snippet

if NEW:
    from wagtail import models as core
    from wagtail.admin.panels import FieldPanel
else:
    from wagtail.admin.edit_handlers import FieldPanel
    from wagtail.core import models as core


class Section(core.Page):
    pass


class Article(core.Page):
    summary = models.CharField(max_length=200, blank=True)
    event_date = models.DateField(null=True, blank=True)
    featured = models.BooleanField(default=False)
    content_panels = [
        *core.Page.content_panels,
        *map(FieldPanel, ["summary", "event_date", "featured"]),
    ]


class FormPage(AbstractForm):
    pass


class Question(AbstractFormField):
    page = ParentalKey(FormPage, on_delete=models.CASCADE, related_name="form_fields")


class Offer(models.Model):
    text = models.CharField(max_length=80)
    percent = models.IntegerField(default=10)

    def __str__(self):
        return self.text


class Supplier(models.Model):
    name = models.CharField(max_length=80)


register_snippet(Offer)
register_snippet(Supplier)
create_tables(Section, Article, FormPage, Question, Offer, Supplier)
urlpatterns = [
    path("admin/", include("wagtail.admin.urls")),
    path("documents/", include("wagtail.documents.urls")),
    path("media/<path:path>", serve_file, {"document_root": "media"}),
    path("", include(pick("wagtail.core.urls", "wagtail.urls"))),
]

# The admin shows ages, so the records are dated by the real clock, which is set back to seed them.
real_now = timezone.now
WEEKS = pick(0, 42)


def days_ago(days):
    timezone.now = lambda: real_now() - timedelta(days=days)
    return timezone.now()


days_ago(90 + WEEKS)
admin = User.objects.create_superuser("admin", "admin@example.com", "benchmark")
users = {}
for number, name in enumerate(
    ["editor1", "editor2", "writer1", *pick([], ["editor12", "intern1"])]
):
    users[name] = User.objects.create(
        username=name,
        email=f"{name}@example.com",
        is_active=name != pick("writer1", "editor2"),
        is_superuser=NEW and name == "editor1",
        last_login=real_now() - timedelta(days=pick(2, 9) * (number + 1)),
    )
    users[name].groups.add(Group.objects.get(name="Editors"))
for name in ["Photographers", *pick([], ["Authors", "Photo editors"])]:
    Group.objects.create(name=name)


def add(parent, model, number, title, live=True):
    page = model(pk=number, title=title, slug=slugify(title), live=False, owner=admin)
    core.Page.objects.get(pk=parent).add_child(instance=page)
    edit(number, admin, publish=live)


def edit(number, user, publish=False):
    page = core.Page.objects.get(pk=number).specific
    revision = page.save_revision(user=user, log_action=True)
    if publish:
        revision.publish(user=admin)


core.Page.objects.filter(pk=2).update(title="Home", draft_title="Home")
add(2, Section, 3, "News")
add(2, Section, 4, "Guides")
add(2, FormPage, 5, "Contact us")
add(2, FormPage, 6, "Book a workshop")
# Parent, id, title, the age in days on the old side, and whether it was live then.
for parent, number, title, age, live in [
    (3, 10, "Spring opening hours", 30, True),
    (3, 11, "Seed swap", 22, True),
    (3, 12, "New greenhouse", 16, False),
    (3, 13, "Rose festival", 12, True),
    (3, 14, "Cafe menu", 9, False),
    (3, 15, "Compost delivery", 6, True),
    (3, 16, "Tool sharpening day", 4, False),
    (4, 17, "Pruning roses", 25, True),
    (4, 18, "Growing tomatoes", 11, False),
    *pick(
        [], [(3, 20, "Summer opening hours", -37, False), (3, 21, "Seed swap results", -25, True)]
    ),
    *pick([], [(4, 22, "Climbing roses", -30, True), (3, 23, "Plant sale", -40, False)]),
]:
    days_ago(age + WEEKS)
    add(parent, Article, number, title, live)
days_ago(3 + WEEKS)
edit(13, users["editor1"])
if NEW:
    for number, age, user, publish in [
        (13, 20, users["editor1"], True),
        (12, 15, admin, True),
        (10, 8, admin, False),
        (17, 6, admin, False),
        (13, 1, admin, True),
    ]:
        days_ago(age)
        edit(number, user, publish)
    add(2, FormPage, 7, "Book a table")
for number, age in pick({15: 2, 17: 5}, {21: 1, 15: 12, 17: 47}).items():
    core.Page.objects.filter(pk=number).update(
        locked=True, locked_by=admin, locked_at=days_ago(age)
    )
for number, age in ({14: 2 + WEEKS, 18: 1 + WEEKS} | pick({}, {23: 1})).items():
    days_ago(age)
    core.Workflow.objects.get().start(core.Page.objects.get(pk=number).specific, users["editor1"])

for form, count in pick({5: 4, 6: 2}, {5: 7, 6: 5, 7: 2}).items():
    for label in ("Email", "Topic"):
        Question.objects.create(page_id=form, label=label, field_type="singleline")
    for number in range(1, count + 1):
        days_ago(WEEKS + 20 - number * 3 - form if number <= pick(9, 4) else 20 - number - form)
        answers = {
            "email": f"buyer{number}@example.com",
            "topic": ["Delivery", "Refund"][number % 2],
        }
        FormSubmission.objects.create(
            pk=form * 100 + number, page_id=form, form_data=pick(json.dumps(answers), answers)
        )

top = core.Collection.get_first_root_node()
shelves = [top.add_child(name=name) for name in ["Plants", "Leaflets", *pick([], ["Plant labels"])]]
pictures = ["Red rose", "Greenhouse", "Tomato bed", "Shop front", "Herb pots"]
for number, title in enumerate(pictures + pick([], ["Red rose close-up", "Pond", "Herb garden"])):
    days_ago(WEEKS + 20 - number if number < 5 else 10 - number)
    data = io.BytesIO()
    Picture.new("RGB", pick((640, 480), (1200, 800)), (200 - number * 25, 120, 60)).save(
        data, "PNG"
    )
    Image.objects.create(
        title=title, file=ImageFile(data, f"{slugify(title)}.png"), collection=shelves[0]
    )
papers = ["Price list", "Planting calendar", "Returns policy", "Site map"]
for number, title in enumerate(papers + pick([], ["Price list for trade", "Job advert"])):
    days_ago(WEEKS + 25 - number * 6 if number < 4 else 10 - number)
    Document.objects.create(
        title=title,
        file=ContentFile(b"." * pick(2400, 31000), f"{slugify(title)}{pick('', '-v2')}.txt"),
        collection=shelves[number % 2] if NEW else shelves[1],
    )
for text in ["Bulbs by the dozen", "Free delivery", "Half-price pots"]:
    Offer.objects.create(text=text, percent=pick(10, 25))
for text in pick([], ["Autumn bulbs", "Free delivery for members"]):
    Offer.objects.create(text=text)
for number in range(pick(2, 6)):
    Supplier.objects.create(name=f"Nursery {number}")
for number, (source, target) in enumerate(
    {"/hours": pick(10, 20), "/roses": pick(13, 17), "/seeds": 11, "/tomatoes": 18}.items()
):
    Redirect.objects.create(
        old_path=source, redirect_page_id=target, is_permanent=number % 2 == NEW
    )
for source, target in pick({}, {"/hours-spring": 10, "/about": 2, "/sale": 23}).items():
    Redirect.objects.create(old_path=source, redirect_page_id=target)
for words, (target, hits) in (
    {"opening hours": pick((10, 14), (20, 41)), "roses": pick((13, 6), (17, 14))}
    | pick({}, {"compost": (15, 6), "rose food": (17, 2)})
).items():
    query = promotions.Query.get(words)
    query.daily_hits.create(date=real_now().date(), hits=hits)
    promotions.SearchPromotion.objects.create(query=query, page_id=target, sort_order=0)
core.Site.objects.update(site_name=pick("Garden centre", "The garden centre"))
timezone.now = real_now
call_command("update_index", verbosity=0)
serve()
