//! Django. Models, the admin and signals register themselves, so they get the general rules.

use super::framework::Framework;

pub(in crate::python) const DJANGO: Framework = Framework {
    package: "django",
    acting_modules: &["django.contrib", "django.test"],
    calls: &[
        (
            "django.contrib.auth.decorators",
            "login_not_required login_required permission_required user_passes_test",
        ),
        ("django.contrib.auth", "get_user_model"),
        ("django.core.validators", "*"),
        ("django.db.migrations", "* swappable_dependency"),
        ("django.db.models", "*"),
        ("django.db.transaction", "atomic non_atomic_requests"),
        ("django.dispatch", "Signal"),
        ("django.forms", "*"),
        ("django.test", "Client RequestFactory modify_settings override_settings tag"),
        ("django.test.utils", "modify_settings override_settings"),
        ("django.urls", "include path re_path reverse_lazy"),
        ("django.utils.decorators", "method_decorator"),
        ("django.utils.functional", "cached_property classproperty"),
        ("django.utils.translation", "gettext_lazy gettext_noop ngettext_lazy pgettext_lazy"),
        ("django.views.decorators.cache", "cache_control cache_page never_cache"),
        ("django.views.decorators.csrf", "csrf_exempt csrf_protect ensure_csrf_cookie"),
        ("django.views.decorators.debug", "sensitive_post_parameters sensitive_variables"),
        ("django.views.decorators.http", "require_GET require_POST require_http_methods"),
    ],
    methods: &[".as_view", ".objects.all", ".objects.none"],
    bases: &[
        ("django.contrib.auth.mixins", "*"),
        ("django.core.management.base", "BaseCommand CommandError"),
        ("django.db.migrations", "Migration"),
        ("django.db.models", "IntegerChoices Manager QuerySet TextChoices"),
        ("django.forms", "Form ModelForm ValidationError"),
        ("django.test", "SimpleTestCase TestCase TransactionTestCase"),
        ("django.views", "View"),
        ("django.views.generic", "*"),
        ("django.views.generic.base", "*"),
        ("django.views.generic.detail", "*"),
        ("django.views.generic.edit", "*"),
        ("django.views.generic.list", "*"),
    ],
    routes: &[("django.urls", "path re_path")],
    ..Framework::NOTHING
};
