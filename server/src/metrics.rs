//! What the server counts, for Prometheus.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct Metrics {
    registry: Registry,
    /// By route and status.
    pub requests: Family<Labels<2>, Counter>,
    /// By route.
    pub request_seconds: Family<Labels<1>, Histogram>,
    pub jobs: Gauge,
    pub compiles: Counter,
    pub cache_hits: Counter,
    /// By pool and reason.
    pub worker_replacements: Family<Labels<2>, Counter>,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("slangpad");
        let it = &mut registry;
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 16));
        let seconds = Family::new_with_constructor(histogram);
        Self {
            requests: add(it, "requests", "HTTP requests answered", Family::default()),
            request_seconds: add(it, "request_seconds", "Time to the start of the answer", seconds),
            jobs: add(it, "jobs", "Jobs admitted and not yet answered", Gauge::default()),
            compiles: add(it, "compiles", "Programs compiled by NVRTC", Counter::default()),
            cache_hits: add(it, "cache_hits", "Jobs that used another's compile", Counter::default()),
            worker_replacements: add(it, "worker_replacements", "Worker processes replaced", Family::default()),
            registry,
        }
    }

    /// In the OpenMetrics text format.
    pub fn render(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
