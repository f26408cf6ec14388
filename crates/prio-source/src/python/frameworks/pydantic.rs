//! pydantic. A model is built from its own text and the names that it mentions, and is noted nowhere.

use super::framework::Framework;

pub(super) const PYDANTIC: Framework = Framework {
    package: "pydantic",
    calls: &[(
        "pydantic",
        "AfterValidator AliasChoices AliasPath BeforeValidator ConfigDict Field PlainSerializer \
         PrivateAttr StringConstraints TypeAdapter computed_field confloat conint conlist constr \
         field_serializer field_validator model_serializer model_validator validate_call",
    )],
    bases: &[("pydantic", "BaseModel RootModel")],
    ..Framework::NOTHING
};
