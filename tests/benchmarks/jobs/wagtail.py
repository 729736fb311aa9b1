"""Jobs in Wagtail's admin."""

import re

from tests.benchmarks.jobs.common import Jobs, django_app
from tests.benchmarks.jobs.writes import added, changed, deleted, maybe
from tests.benchmarks.real_apps import wagtail

PAGES, NEWS, DOCUMENTS = "wagtailcore_page", "/admin/pages/3/", "wagtaildocs_document"
DRAFT = ("has_unpublished_changes", "latest_revision_id", "live_revision_id")
LOGS = (
    "wagtailsearch_.*|wagtailadmin_.*|wagtailusers_userprofile|wagtailimages_rendition"
    "|wagtailcore_(.*logentry|.*revision|referenceindex|pagesubscription)"
)
job = Jobs()


def link(name):
    return f".listing .title a:is(:text-is('{name}'), :has(:text-is('{name}')))"


def row(name):
    return f".listing tr:has(.title :text-is('{name}'))"


def is_new(data):
    return "wagtailcore_revision" in data.tables()


def retitle(data, key, title):
    old = data.row(PAGES, key)["title"]
    data.update(PAGES, key, title=title, draft_title=title)
    table, column, owner = (
        ("wagtailcore_revision", "content", "object_id")
        if is_new(data)
        else ("wagtailcore_pagerevision", "content_json", "page_id")
    )
    change = f"UPDATE {table} SET {column} = replace({column}, ?, ?) WHERE {owner} = ?"
    data.run(change, f'"{old}"', f'"{title}"', key)


def article(key, neighbour, title, look_alike):
    def reordered(data):
        data.swap(PAGES, key, neighbour, "latest_revision_created_at")

    def renamed(data):
        reordered(data)
        retitle(data, key, title)
        retitle(data, neighbour, look_alike)

    def removed(data):
        data.delete(PAGES, key)
        data.update(PAGES, 3, numchild=data.row(PAGES, 3)["numchild"] - 1)

    return {"reordered": reordered, "renamed": renamed, "removed": removed}


def move_offers(data):
    data.copy("shop_offer", 1, id=0, text="Seeds for schools")
    data.copy("shop_offer", 1, text="Gift cards")


def rename_offer(data):
    data.update("shop_offer", 2, text="No postage to pay")
    # The new side lists the latest first.
    neighbour, first = (3, 9) if is_new(data) else (1, 0)
    data.update("shop_offer", neighbour, text="Free delivery on Sundays")
    data.copy("shop_offer", 1, id=first, text="Seeds for schools")


def move_users(data):
    data.copy("auth_user", 3, username="abbot", first_name="Ada", last_name="Abbot")


def rename_user(data):
    data.copy("auth_user", 3, username="editor20", last_name="Nobleman")
    data.update("auth_user", 3, username="tquinn", first_name="Tess", last_name="Quinn")


def rename_document(data):
    data.copy(DOCUMENTS, 3, title="Returns policy for trade")
    data.update(DOCUMENTS, 3, title="Sending things back")


@job(
    NEWS,
    changed("shop_article", 11, summary="Bring your spare seeds.", featured=1),
    maybe(changed(PAGES, 11, DRAFT)),
    variants=article(11, 10, "Growers' exchange", "Seed swap rules"),
)
def edit_and_publish(hand, new):
    hand.click(link("Seed swap"))
    hand.type("#id_summary", "Bring your spare seeds.")
    hand.click("#id_featured")
    hand.click("footer .w-dropdown__toggle" if new else "footer .dropdown-toggle")
    hand.click("[name=action-publish]")


@job(
    NEWS,
    changed(PAGES, 13, DRAFT, live=0),
    variants=article(13, 11, "Summer blooms", "Rose festival tickets"),
)
def bulk_unpublish(hand, new):
    hand.hover(row("Rose festival"))
    hand.click(f"{row('Rose festival')} [type=checkbox]")
    hand.click(".bulk-actions-choices a:text-is('Unpublish')")
    hand.click("[type=submit][value^=Yes], button:has-text('Yes, unpublish')")


@job(
    NEWS,
    deleted(PAGES, 16),
    deleted("shop_article", 16),
    maybe(changed(PAGES, 3, ["numchild"])),
    variants=article(16, 12, "Blades and shears", "Tool sharpening week"),
)
def delete_from_menu(hand, new):
    page = row("Tool sharpening day")
    hand.hover(page)
    hand.click(f"{page} .w-dropdown__toggle" if new else f"{page} .c-dropdown__button")
    hand.click(f"{page} a:text-is('Delete')")
    hand.click("[type=submit][value^=Yes], button:has-text('Yes, delete')")


@job(
    "/admin/redirects/",
    added("wagtailredirects_redirect", old_path="/pruning", redirect_page_id=17, is_permanent=0),
)
def redirect_with_chooser(hand, new):
    hand.click("header a:has-text('Add redirect')")
    hand.type("#id_old_path", "/pruning")
    hand.click("#id_is_permanent")
    hand.click(".unchosen button")
    hand.page.wait_for_timeout(1500)  # The dialog takes the cursor once it has faded in.
    hand.type(".modal #id_q", "Pruning")
    hand.click(".modal .page-results a.choose-page:text-is('Pruning roses')")
    hand.click("main [type=submit]:is([value=Save], :has-text('Create'))")


@job(
    "/admin/snippets/shop/offer/",
    changed("shop_offer", 2, percent=40),
    variants={
        "reordered": move_offers,
        "renamed": rename_offer,
        "removed": lambda data: data.delete("shop_offer", 2),
    },
)
def edit_snippet(hand, new):
    hand.click(link("Free delivery"))
    hand.type("#id_percent", "40")
    hand.click("button.action-save")


def is_closing_notice(body):
    return re.sub("<.*?>", "", str(body)) == "We are closed on Monday."


@job("/admin/snippets/shop/notice/", added("shop_notice", title="Holiday", body=is_closing_notice))
def write_rich_text(hand, new):
    hand.click("header a:has-text('Add notice')")
    hand.type("#id_title", "Holiday")
    hand.type(".public-DraftEditor-content", "We are closed on Monday.")
    hand.click("button.action-save")


@job(
    "/admin/users/",
    added("auth_user_groups", group_id=1, user_id=3),
    variants={
        "reordered": move_users,
        "renamed": rename_user,
        "removed": lambda data: data.delete("auth_user", 3),
    },
)
def give_role(hand, new):
    hand.click(".listing .title a:has-text('Eric Noble')")
    hand.click("a:text-is('Roles')")
    hand.click("label:has-text('Moderators') input")
    hand.click("main [type=submit]:is([value=Save], :has-text('Save')) >> visible=true")


@job(
    "/admin/documents/",
    changed(DOCUMENTS, 3, ["file_size", "file_hash"], title="Returns and refunds"),
    maybe(changed(DOCUMENTS, None, ["file_size", "file_hash"])),
    variants={"renamed": rename_document, "removed": lambda data: data.delete(DOCUMENTS, 3)},
)
def search_and_retitle(hand, new):
    hand.type("#id_q", "Returns")
    hand.press("Enter")
    hand.click(link("Returns policy"))
    hand.type("#id_title", "Returns and refunds")
    hand.click("main [type=submit]:is([value=Save], :has-text('Save'))")


APP = django_app("wagtail", wagtail, "wagtail_site.py", job, LOGS)
