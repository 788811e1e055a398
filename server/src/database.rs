//! Short links in embedded SQLite. A link is on disk before it is acknowledged.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};

use crate::refusal::Refusal;

const SCHEMA_VERSION: u32 = 1;

/// The file is opened on first use, so a server that shares no link writes nothing.
pub(crate) struct Database {
    path: PathBuf,
    size_limit: u64,
    connection: Mutex<Option<Connection>>,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Folder(#[from] std::io::Error),
    #[error("its schema is version {0}, and this slangpad knows version {SCHEMA_VERSION}")]
    Schema(u32),
}

impl Database {
    pub fn new(path: Option<PathBuf>, size_limit: u64) -> Self {
        let path = path.unwrap_or_else(|| dirs::data_dir().unwrap_or_default().join("slangpad/links.sqlite"));
        Self { path, size_limit, connection: Mutex::default() }
    }

    pub fn put(&self, id: &str, content: &str) -> Result<(), Refusal> {
        self.with(|connection| connection.execute("INSERT OR IGNORE INTO links VALUES (?, ?)", [id, content]).map(drop))
    }

    pub fn get(&self, id: &str) -> Result<Option<String>, Refusal> {
        let query = "SELECT content FROM links WHERE id = ?";
        self.with(|connection| connection.query_row(query, [id], |row| row.get(0)).optional())
    }

    fn with<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Refusal> {
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let connection = slot.take().map_or_else(|| self.open(), Ok);
        connection.and_then(|connection| Ok(query(slot.insert(connection))?)).map_err(|error| match error {
            Error::Sqlite(error) if error.sqlite_error_code() == Some(ErrorCode::DiskFull) => Refusal::StoreFull,
            error => Refusal::failed("the store of short links", format_args!("{}: {error}", self.path.display())),
        })
    }

    fn open(&self) -> Result<Connection, Error> {
        self.path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut connection = Connection::open(&self.path)?;
        connection.pragma_update(None, "synchronous", "EXTRA")?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        match transaction.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => {
                transaction.execute("CREATE TABLE links (id TEXT PRIMARY KEY, content TEXT NOT NULL) STRICT", [])?;
                transaction.pragma_update(None, "user_version", SCHEMA_VERSION)?;
            }
            SCHEMA_VERSION => {}
            other => return Err(Error::Schema(other)),
        }
        transaction.commit()?;
        let page_size: u32 = connection.pragma_query_value(None, "page_size", |row| row.get(0))?;
        let pages = self.size_limit.div_ceil(page_size.into()).clamp(1, i32::MAX as u64) as u32;
        connection.pragma_update(None, "max_page_count", pages)?;
        Ok(connection)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_store_refuses_new_links_and_keeps_the_old() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::new(Some(folder.path().join("links")), 64 << 10);
        let content = "x".repeat(40 << 10);
        assert_eq!(database.put("first", &content), Ok(()));
        assert_eq!(database.put("second", &content), Err(Refusal::StoreFull));
        assert_eq!(database.get("first"), Ok(Some(content)));
    }

    #[test]
    fn a_later_schema_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("links");
        Connection::open(&path).unwrap().pragma_update(None, "user_version", 2).unwrap();
        assert!(matches!(Database::new(Some(path), 1 << 20).open(), Err(Error::Schema(2))));
    }
}
