//! Django REST Framework. A router has its views to itself, until its URLs are asked for.

use super::framework::Framework;

pub(super) const REST_FRAMEWORK: Framework = Framework {
    package: "rest_framework",
    acting_modules: &["rest_framework.authtoken", "rest_framework.test"],
    calls: &[
        ("rest_framework.decorators", "action api_view authentication_classes permission_classes"),
        ("rest_framework.fields", "*"),
        ("rest_framework.serializers", "*"),
        ("rest_framework.test", "APIClient APIRequestFactory"),
    ],
    holders: &[("rest_framework.routers", "DefaultRouter SimpleRouter")],
    bases: &[
        ("rest_framework.generics", "*"),
        ("rest_framework.mixins", "*"),
        ("rest_framework.permissions", "*"),
        ("rest_framework.serializers", "*"),
        ("rest_framework.test", "APISimpleTestCase APITestCase APITransactionTestCase"),
        ("rest_framework.views", "APIView"),
        ("rest_framework.viewsets", "*"),
    ],
    ..Framework::NOTHING
};
