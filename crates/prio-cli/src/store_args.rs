//! The flags that name a store and a scope.
