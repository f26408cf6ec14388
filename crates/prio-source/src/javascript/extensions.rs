//! What a file's extension says of it.

pub(super) const TYPED: [&str; 4] = ["ts", "mts", "cts", "tsx"];
pub(super) const UNTYPED: [&str; 4] = ["js", "mjs", "cjs", "jsx"];
const COMPONENTS: [&str; 3] = ["vue", "svelte", "astro"];

pub(super) fn is_claimed(path: &str) -> bool {
    is_typed(path) || is_untyped(path) || is_component(path)
}

pub(super) fn is_typed(path: &str) -> bool {
    TYPED.contains(&extension(path))
}

pub(super) fn is_untyped(path: &str) -> bool {
    UNTYPED.contains(&extension(path))
}

pub(super) fn is_component(path: &str) -> bool {
    COMPONENTS.contains(&extension(path))
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}
