//! What only makes a value when a module loads, by exact names as imports resolve them.
//!
//! Whatever is not here may do anything. So a name that is missing costs time, and never a fault.

/// Each row has a module and some of its names. `*` stands for all that start with a capital.
pub(super) type Names = &'static [(&'static str, &'static str)];

/// Calls and decorators.
const CALLS: Names = &[
    ("abc", "abstractmethod abstractproperty"),
    (
        "builtins",
        "abs all any bool bytearray bytes callable chr classmethod complex dict divmod enumerate \
         float format frozenset getattr hasattr int isinstance issubclass len list max min object ord \
         pow property range repr reversed round set slice sorted staticmethod str str.maketrans sum \
         tuple zip",
    ),
    ("collections", "ChainMap Counter OrderedDict defaultdict deque namedtuple"),
    ("contextlib", "asynccontextmanager contextmanager"),
    ("contextvars", "ContextVar"),
    ("dataclasses", "dataclass field"),
    ("datetime", "date date.today datetime datetime.now time timedelta timezone"),
    ("decimal", "Decimal"),
    ("enum", "auto unique"),
    ("fractions", "Fraction"),
    ("freezegun", "freeze_time"),
    ("functools", "cache cached_property lru_cache partial partialmethod total_ordering wraps"),
    ("itertools", "chain combinations permutations product"),
    ("logging", "getLogger"),
    ("operator", "attrgetter itemgetter methodcaller"),
    ("os.path", "abspath basename dirname join normpath realpath"),
    ("pathlib", "Path PurePath PurePosixPath"),
    ("pytest", "approx fixture param raises"),
    ("pytest_asyncio", "fixture"),
    ("re", "compile escape"),
    ("struct", "Struct"),
    ("textwrap", "dedent"),
    ("threading", "Lock RLock local"),
    ("types", "MappingProxyType SimpleNamespace"),
    ("typing", TYPING_CALLS),
    ("typing_extensions", TYPING_CALLS),
    ("unittest", "expectedFailure skip skipIf skipUnless"),
    ("unittest.mock", "MagicMock Mock patch patch.dict patch.object"),
    ("uuid", "UUID"),
];
const TYPING_CALLS: &str = "NamedTuple NewType ParamSpec TypeVar TypeVarTuple TypedDict cast final \
                            no_type_check overload override runtime_checkable";

/// Base classes and metaclasses that keep no note of their classes.
const BASES: Names = &[
    ("abc", "ABC ABCMeta"),
    (
        "builtins",
        "ArithmeticError AssertionError AttributeError BaseException DeprecationWarning Exception \
         FutureWarning ImportError IndexError KeyError LookupError NotImplementedError OSError \
         PendingDeprecationWarning RuntimeError RuntimeWarning StopIteration TypeError UserWarning \
         ValueError Warning bytes dict float frozenset int list object set str tuple",
    ),
    ("collections", "OrderedDict UserDict UserList UserString defaultdict"),
    ("collections.abc", CONTAINERS),
    ("contextlib", "AbstractAsyncContextManager AbstractContextManager ContextDecorator"),
    ("datetime", "date datetime time tzinfo"),
    ("enum", "Enum Flag IntEnum IntFlag StrEnum"),
    ("io", "BufferedIOBase BytesIO IOBase RawIOBase StringIO TextIOBase"),
    ("json", "JSONDecoder JSONEncoder"),
    ("logging", "Filter Formatter Handler"),
    ("tempfile", "SpooledTemporaryFile"),
    ("threading", "Thread local"),
    ("typing", TYPING_BASES),
    ("typing", CONTAINERS),
    ("typing_extensions", TYPING_BASES),
    ("unittest", "IsolatedAsyncioTestCase TestCase"),
];
const TYPING_BASES: &str = "Generic NamedTuple Protocol TypedDict";
const CONTAINERS: &str = "AsyncIterable AsyncIterator Awaitable Iterable Iterator Mapping \
                          MutableMapping MutableSequence MutableSet Sequence Set";

/// Calls that make a container.
const HOLDERS: Names =
    &[("builtins", "dict list set"), ("collections", "Counter OrderedDict defaultdict deque")];

/// The standard packages whose import alters nothing else.
const MODULES: &str = "__future__ abc argparse array ast asyncio base64 binascii bisect builtins \
    calendar codecs collections configparser contextlib contextvars copy csv ctypes dataclasses datetime \
    decimal difflib email enum errno fnmatch fractions functools gc gettext glob gzip hashlib heapq \
    hmac html http importlib inspect io ipaddress itertools json keyword locale logging math \
    mimetypes numbers operator os pathlib pickle platform posixpath pprint queue random re secrets \
    shlex shutil signal socket sqlite3 ssl stat statistics string struct subprocess sys tarfile \
    tempfile textwrap threading time tomllib traceback types typing unicodedata unittest urllib \
    uuid warnings weakref xml zipfile zlib zoneinfo";

pub(super) fn is_call(resolved: &str) -> bool {
    is_mark(resolved) || is_in(CALLS, resolved)
}

/// A mark only stands for itself, whatever its name.
pub(super) fn is_mark(resolved: &str) -> bool {
    resolved.starts_with("pytest.mark.")
}

pub(super) fn is_base(resolved: &str) -> bool {
    is_in(BASES, resolved)
}

pub(super) fn is_module(top_package: &str) -> bool {
    MODULES.split_whitespace().any(|module| module == top_package)
}

pub(super) fn is_holder(resolved: &str) -> bool {
    is_in(HOLDERS, resolved)
}

pub(super) fn is_in(table: Names, resolved: &str) -> bool {
    for (module, names) in table {
        let Some(name) = resolved.strip_prefix(module).and_then(|rest| rest.strip_prefix('.'))
        else {
            continue;
        };
        let is_class = name.starts_with(char::is_uppercase) && !name.contains('.');
        if names.split_whitespace().any(|listed| listed == name || listed == "*" && is_class) {
            return true;
        }
    }
    false
}
