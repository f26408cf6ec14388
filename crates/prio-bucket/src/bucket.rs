//! The calls that prio makes to a bucket. Names are paths from its prefix, with `/` between the parts.

use std::pin::pin;
use std::time::{Duration, Instant};

use futures_util::{FutureExt, StreamExt, TryStreamExt, future, stream};
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt, PutMode};
use tokio::runtime::{Builder, Runtime};
use tokio::{task, time};

use crate::address::{Address, Place};
use crate::connect;
use crate::error::Error;
use crate::packed::Packed;

const REQUESTS_AT_ONCE: usize = 32;
const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

/// An open bucket.
pub struct Bucket {
    client: Box<dyn ObjectStore>,
    /// The clouds list by name, and a folder in any order.
    lists_by_name: bool,
    /// It is only `None` while the bucket is dropped.
    runtime: Option<Runtime>,
}

/// What became of an object that was to be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Added {
    /// It is there now.
    New,
    /// Another has that name, and stays.
    NameInUse,
}

/// How much of a folder is listed.
#[derive(Debug, Clone, Copy)]
pub enum Extent<'a> {
    /// The names that sort first, and at most so many.
    First(usize),
    /// Those that sort before this text.
    Before(&'a str),
    /// All.
    Whole,
}

impl Extent<'_> {
    fn includes(self, name: &str, position: usize) -> bool {
        match self {
            Self::First(count) => position < count,
            Self::Before(end) => name < end,
            Self::Whole => true,
        }
    }
}

impl Bucket {
    /// It makes no request yet.
    pub fn open(address: &Address, deadline: Instant) -> Result<Self, Error> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let place = address.0.clone();
        // A folder on the network may hang.
        let connecting = async { task::spawn_blocking(move || connect::client(&place)).await };
        match runtime
            .block_on(until(deadline, async { connecting.await.or(Err(Error::BadSettings))? }))
        {
            Ok(client) => {
                let lists_by_name = matches!(address.0, Place::Cloud { .. });
                Ok(Self { client, lists_by_name, runtime: Some(runtime) })
            }
            Err(error) => {
                runtime.shutdown_background();
                Err(error)
            }
        }
    }

    /// The names of the objects in `folder`, without the folder's own, and sorted.
    pub fn list(
        &self,
        folder: &str,
        extent: Extent,
        deadline: Instant,
    ) -> Result<Vec<String>, Error> {
        let mut names = self.run(until(deadline, self.read_names(folder, extent)))?;
        names.sort_unstable();
        let included = names.iter().zip(0..).take_while(|(name, at)| extent.includes(name, *at));
        names.truncate(included.count());
        tracing::debug!(folder, names = names.len(), "listed");
        Ok(names)
    }

    async fn read_names(&self, folder: &str, extent: Extent<'_>) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        let mut objects = self.client.list(Some(&Path::from(folder)));
        while let Some(object) = objects.try_next().await? {
            let name = object.location.filename().unwrap_or_default();
            names.push(name.to_string());
            if self.lists_by_name && !extent.includes(name, names.len()) {
                break;
            }
        }
        Ok(names)
    }

    /// The names of the folders in `folder`.
    pub fn folders(&self, folder: &str, deadline: Instant) -> Result<Vec<String>, Error> {
        let path = Path::from(folder);
        let listing = async { Ok(self.client.list_with_delimiter(Some(&path)).await?) };
        let folders = self.run(until(deadline, listing))?.common_prefixes;
        Ok(folders.iter().filter_map(Path::filename).map(String::from).collect())
    }

    /// The content of each object, in their order. One of more than `most_bytes` is damaged.
    pub fn get_all(
        &self,
        names: &[String],
        most_bytes: u64,
        deadline: Instant,
    ) -> Vec<Result<Vec<u8>, Error>> {
        let requests = names.iter().map(|name| until(deadline, self.content(name, most_bytes)));
        self.run(stream::iter(requests).buffered(REQUESTS_AT_ONCE).collect())
    }

    /// The same for one object.
    pub fn get(&self, name: &str, most_bytes: u64, deadline: Instant) -> Result<Vec<u8>, Error> {
        self.run(until(deadline, self.content(name, most_bytes)))
    }

    async fn content(&self, name: &str, most_bytes: u64) -> Result<Vec<u8>, Error> {
        tracing::debug!(name, "getting");
        let object = self.client.get(&Path::from(name)).await?;
        if object.meta.size > most_bytes {
            return Err(Error::Damaged);
        }
        Packed(object.bytes().await?.into()).content(most_bytes)
    }

    /// Adds an object, whole or not at all. It never replaces one.
    pub fn add(&self, name: &str, object: &Packed, deadline: Instant) -> Result<Added, Error> {
        self.run(until(deadline, self.create(name, object)))
    }

    async fn create(&self, name: &str, object: &Packed) -> Result<Added, Error> {
        tracing::debug!(name, bytes = object.0.len(), "adding");
        let payload = object.0.clone().into();
        match self.client.put_opts(&Path::from(name), payload, PutMode::Create.into()).await {
            Ok(_) => Ok(Added::New),
            Err(object_store::Error::AlreadyExists { .. }) => Ok(Added::NameInUse),
            Err(error) => Err(error.into()),
        }
    }

    /// Of all who propose some content for one name, the first wins, and all get the winner's.
    pub fn agree(
        &self,
        name: &str,
        proposal: &[u8],
        most_bytes: u64,
        deadline: Instant,
    ) -> Result<Vec<u8>, Error> {
        // Some servers keep those who lose a race waiting for seconds, though the winner's is there.
        let proposing = pin!(self.propose(name, proposal, most_bytes));
        let watching = pin!(self.wait_for(name, most_bytes));
        let first = future::select(proposing, watching).map(|either| either.factor_first().0);
        self.run(until(deadline, first))
    }

    async fn propose(
        &self,
        name: &str,
        proposal: &[u8],
        most_bytes: u64,
    ) -> Result<Vec<u8>, Error> {
        let object = Packed::new(proposal);
        if self.create(name, &object).await? == Added::NameInUse {
            return match self.content(name, most_bytes).await {
                // A loser may hear that it has lost before the winner's can be read.
                Err(Error::Missing(_)) => future::pending().await,
                answer => answer,
            };
        }
        // On a server that ignores the condition, each would think that it has won.
        match self.create(name, &object).await? {
            Added::NameInUse => Ok(proposal.to_vec()),
            Added::New => Err(Error::Overwrites),
        }
    }

    async fn wait_for(&self, name: &str, most_bytes: u64) -> Result<Vec<u8>, Error> {
        loop {
            time::sleep(BETWEEN_LOOKS).await;
            match self.content(name, most_bytes).await {
                Err(Error::Missing(_)) => {}
                answer => return answer,
            }
        }
    }

    /// Deletes an object.
    pub fn delete(&self, name: &str, deadline: Instant) -> Result<(), Error> {
        self.run(until(deadline, async { Ok(self.client.delete(&Path::from(name)).await?) }))
    }

    fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.as_ref().expect("the bucket is not being dropped").block_on(work)
    }
}

/// A runtime would otherwise wait for a look-up or a file that hangs.
impl Drop for Bucket {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

async fn until<T>(
    deadline: Instant,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    if Instant::now() >= deadline {
        return Err(Error::Slow);
    }
    time::timeout_at(deadline.into(), work).await.unwrap_or(Err(Error::Slow))
}
