//! The playground's HTTP server.
