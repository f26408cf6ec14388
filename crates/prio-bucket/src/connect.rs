//! A client for each kind of bucket, from the cloud's usual variables.

use std::time::Duration;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::azure::{AzureConfigKey, MicrosoftAzureBuilder};
use object_store::gcp::{GoogleCloudStorageBuilder, GoogleConfigKey};
use object_store::local::LocalFileSystem;
use object_store::prefix::PrefixStore;
use object_store::{ClientConfigKey, ObjectStore, RetryConfig};

use crate::address::{Cloud, Place};
use crate::error::Error;

/// Each call has its own deadline. This only has to be longer than those.
const TIMEOUT: &str = "10m";

pub(crate) fn client(place: &Place) -> Result<Box<dyn ObjectStore>, Error> {
    match place {
        // A folder is not made: if its share is not mounted, each machine would get its own.
        Place::Folder(path) if !path.is_dir() => Err(Error::Missing(None)),
        Place::Folder(path) => Ok(Box::new(LocalFileSystem::new_with_prefix(path)?)),
        Place::Cloud { cloud, bucket, prefix } => {
            let client = cloud_client(*cloud, bucket).map_err(|_| Error::BadSettings)?;
            Ok(Box::new(PrefixStore::new(client, prefix.as_str())))
        }
    }
}

/// Plain HTTP is only spoken to an endpoint that the user has given as `http://`.
fn cloud_client(cloud: Cloud, bucket: &str) -> object_store::Result<Box<dyn ObjectStore>> {
    // It fails if an earlier call has done it.
    #[allow(
        deprecated,
        reason = "it only lacks post-quantum key exchange, and is far quicker to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let retry = RetryConfig {
        max_retries: 3,
        retry_timeout: Duration::from_secs(30),
        ..RetryConfig::default()
    };
    Ok(match cloud {
        Cloud::Amazon => Box::new(
            AmazonS3Builder::from_env()
                .with_bucket_name(bucket)
                .with_retry(retry)
                .with_allow_http(true)
                .with_config(AmazonS3ConfigKey::Client(ClientConfigKey::Timeout), TIMEOUT)
                .build()?,
        ),
        Cloud::Google => Box::new(
            GoogleCloudStorageBuilder::from_env()
                .with_bucket_name(bucket)
                .with_retry(retry)
                .with_config(GoogleConfigKey::Client(ClientConfigKey::Timeout), TIMEOUT)
                .build()?,
        ),
        Cloud::Azure => Box::new(
            MicrosoftAzureBuilder::from_env()
                .with_container_name(bucket)
                .with_retry(retry)
                .with_allow_http(true)
                .with_config(AzureConfigKey::Client(ClientConfigKey::Timeout), TIMEOUT)
                .build()?,
        ),
    })
}
