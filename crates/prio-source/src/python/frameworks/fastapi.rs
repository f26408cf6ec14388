//! FastAPI. A route alters only its app or its router, and so reaches the code that mentions that.

use super::framework::Framework;

pub(super) const FASTAPI: Framework = Framework {
    package: "fastapi",
    calls: &[
        ("fastapi", "Body Cookie Depends File Form HTTPException Header Path Query Security"),
        ("fastapi.security", "*"),
        ("fastapi.testclient", "TestClient"),
    ],
    holders: &[("fastapi", "APIRouter FastAPI")],
    bases: &[("fastapi", "HTTPException")],
    ..Framework::NOTHING
};
