//! SQLAlchemy. A model is noted by its declarative base, and so reaches all that mentions the base or
//! another of its models.

use super::framework::Framework;

pub(super) const SQLALCHEMY: Framework = Framework {
    package: "sqlalchemy",
    acting_modules: &["sqlalchemy.testing"],
    calls: &[
        (
            "sqlalchemy",
            "BigInteger Boolean CheckConstraint Column Date DateTime Enum Float ForeignKey Index \
             Integer JSON LargeBinary MetaData Numeric String Text UniqueConstraint Uuid func.now text",
        ),
        ("sqlalchemy.ext.hybrid", "hybrid_method hybrid_property"),
        ("sqlalchemy.orm", "declared_attr mapped_column relationship validates"),
    ],
    registries: &[
        ("sqlalchemy.ext.declarative", "declarative_base"),
        ("sqlalchemy.orm", "DeclarativeBase declarative_base"),
    ],
    ..Framework::NOTHING
};
