use sha2::{Digest, Sha256};

/// A hash of `parts` that is the same on every machine and in every release.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    u64::from_be_bytes(hasher.finalize()[..8].try_into().expect("eight bytes were taken"))
}

/// The same as text.
pub fn hex_digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    format!("{:016x}", digest(parts))
}
