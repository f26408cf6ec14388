//! What is known of Django, Jinja, FastAPI, pydantic and SQLAlchemy, against the real ones.

use prio_tests::installed;

use crate::project::Project;

/// A file, a text in it and what replaces that, the tests that this breaks, and the others to keep.
/// With no text, the file is new.
type Edit = (&'static str, &'static str, &'static str, &'static str, &'static str);

/// `files` has `-- PATH` on a line before each.
fn traced(files: &str) -> Project {
    let project = Project::new(&[installed("frameworks/bin/pytest").to_str().unwrap()]);
    for file in files.split("\n-- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        project.write(path, format!("{text}\n"));
    }
    project.commit();
    project.run(&["--select"]).exits(0);
    project
}

fn names<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(ids.into_iter().map(|id| id.rsplit("test_").next().unwrap()));
    names.sort_unstable();
    names
}

/// Each edit alone must select just its tests, and plain pytest must fail just the broken ones.
fn check(project: &Project, edits: &[Edit]) {
    assert_eq!(project.selected(), [""; 0]);
    for &(path, from, to, broken, kept) in edits {
        if from.is_empty() {
            project.write(path, to);
        } else {
            project.edit(path, from, to);
        }
        let selected = project.selected();
        let expected = names(broken.split_whitespace().chain(kept.split_whitespace()));
        let explained = project.prio(&["select", "--explain"]).ok();
        assert_eq!(names(selected.iter().map(String::as_str)), expected, "{to}\n{explained}");
        if !broken.is_empty() {
            let plain = project.plain(&["--tb=no", "-rfE"]).exits(1);
            let lines = plain.stdout.lines().filter(|line| line.contains("::test_"));
            let failed = names(lines.filter_map(|line| line.split(' ').nth(1)));
            assert_eq!(failed, names(broken.split_whitespace()), "{to}");
        }
        project.git(&["checkout", "--quiet", "."]);
        project.git(&["clean", "--quiet", "--force"]);
    }
}

const NEW_MIGRATION: &str = "\
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [('shop', '0001_initial')]
    operations = [migrations.DeleteModel('Item')]
";

#[test]
#[ignore = "needs Python's frameworks"]
fn in_django_a_view_a_template_and_a_migration_reach_their_own_tests() {
    let project = traced(include_str!("django.txt"));
    // The first test is the one that shows whether the views still load.
    let with_urls = "about api cart link views";
    check(
        &project,
        &[
            (
                "shop/views.py",
                "    def get(",
                "    http_method_names = []\n    def get(",
                "cart views",
                "about",
            ),
            ("shop/views.py", "    def get(", "    size = NOTHING\n    def get(", with_urls, ""),
            ("shop/urls.py", "name='cart'", "name='basket'", "link", "about api cart views"),
            (
                "shop/api.py",
                "IntegerField()",
                "CharField()",
                "api serializer",
                "about cart link views",
            ),
            ("shop/templates/base.html", "Shop", "Store", "about page", ""),
            ("shop/templates/unused.html", "", "New", "", ""),
            ("shop/templatetags/words.py", "text.upper()", "text", "about page", ""),
            ("shop/migrations/0002_more.py", "", NEW_MIGRATION, "case item", ""),
            ("shop/migrations/0001_initial.py", "'price'", "'cost'", "case item", ""),
            ("shop/__init__.py", "1.0", "1.1", "", ""),
        ],
    );
}

#[test]
#[ignore = "needs Python's frameworks"]
fn a_route_a_model_and_a_template_reach_those_who_use_their_app_base_or_name() {
    let project = traced(include_str!("fastapi.txt"));
    let new_table = "class Tag(Base):\n    __tablename__ = 'tag'\n    \
                     id = mapped_column(Integer, primary_key=True)\nclass User(Base)";
    check(
        &project,
        &[
            ("routes.py", "'/price'", "'/cost'", "price", "schema"),
            ("routes.py", "Gives the price", "Tells the price", "schema", "price"),
            ("schemas.py", "Field(gt=0)", "Field(gt=1)", "order", "order_schema"),
            ("schemas.py", "An order", "A sale", "order_schema", "order"),
            ("models.py", "class User(Base)", new_table, "tables", "user"),
            ("templates/colour.html", "red", "blue", "flag flag_again", ""),
            ("templates/plain.html", "Plain", "Fancy", "plain", ""),
        ],
    );
}
