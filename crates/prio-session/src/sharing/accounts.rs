//! Accounts as objects, and the lists of tests that go with them. Both are JSON.

use prio_accounts::{Account, LeftOut};
use prio_bucket::Packed;
use serde::Serialize;

use super::layout::{self, Kind, stem};

/// Anyone who may write a branch's objects may write one, and a report reads thousands.
pub(super) const MOST_ACCOUNT_BYTES: u64 = 1 << 20;

pub(super) fn account_name(root: &str, account: &Account) -> String {
    format!("{}/{}", layout::accounts(root), Kind::Account.name(&stem(account.time, &account.id)))
}

pub(super) fn left_out_name(root: &str, account: &Account) -> String {
    format!("{}/{}", layout::left_out(root), Kind::LeftOut.name(&stem(account.time, &account.id)))
}

pub(super) fn packed(value: &(impl Serialize + ?Sized)) -> Packed {
    Packed::new(&serde_json::to_vec(value).expect("it is plain data"))
}

/// `None` unless `content` is the account that `name` says.
pub(super) fn read_account(root: &str, name: &str, content: &[u8]) -> Option<Account> {
    let account: Account = serde_json::from_slice(content).ok()?;
    if account.is_plausible() && account_name(root, &account) == name {
        Some(account)
    } else {
        None
    }
}

pub(super) fn read_left_out(content: &[u8]) -> Option<Vec<LeftOut>> {
    serde_json::from_slice(content).ok()
}
