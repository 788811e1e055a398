//! Who may use the server: the Host and Origin checks, the access token, and each client's rate.

use std::net::{IpAddr, Ipv6Addr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::Settings;
use crate::digest::digest;
use crate::refusal::Refusal;

pub(crate) struct Access {
    origins: Vec<Uri>,
    /// Digests are compared, so that the time taken says nothing of the token.
    token_digest: Option<String>,
    behind_proxy: bool,
    quota: Quota,
    rates: DefaultKeyedRateLimiter<IpAddr>,
}

impl Access {
    pub fn new(settings: &Settings) -> Self {
        let quota = Quota::per_minute(settings.limits.requests_per_minute);
        Self {
            origins: settings.origins.clone(),
            token_digest: settings.token.as_ref().map(|token| digest(token.as_bytes())),
            behind_proxy: settings.behind_proxy,
            quota,
            rates: RateLimiter::keyed(quota),
        }
    }

    pub fn needs_token(&self) -> bool {
        self.token_digest.is_some()
    }

    /// Keeps out other websites: directly, by Origin, and through a name that they point at this server, by Host.
    pub fn check_site(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok());
        let Some(host) = host.filter(|host| self.is_own_host(host.host())) else {
            return Err(Refusal::Forbidden("this server does not answer to that name: see `--allow-origin`".into()));
        };
        let is_own =
            |origin: &HeaderValue| Uri::try_from(origin.as_bytes()).is_ok_and(|it| it.authority() == Some(&host));
        match headers.get(header::ORIGIN) {
            Some(origin) if !is_own(origin) && !self.is_allowed(origin) => {
                Err(Refusal::Forbidden("other websites may not use this server: see `--allow-origin`".into()))
            }
            _ => Ok(()),
        }
    }

    pub fn is_allowed(&self, origin: &HeaderValue) -> bool {
        Uri::try_from(origin.as_bytes()).is_ok_and(|origin| self.origins.contains(&origin))
    }

    /// No one else's DNS decides where an address or `localhost` leads.
    fn is_own_host(&self, name: &str) -> bool {
        let mut names = self.origins.iter().filter_map(Uri::host).chain(["localhost"]);
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() || names.any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let sent = text(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let sent = sent.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let matches = !self.needs_token() || self.token_digest == sent.map(|(_, token)| digest(token.as_bytes()));
        if matches { Ok(()) } else { Err(Refusal::Unauthorized) }
    }

    /// What limits count by. One subscriber holds a whole IPv6 /64.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = headers.get_all("x-forwarded-for").iter().next_back().filter(|_| self.behind_proxy);
        let forwarded = forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        match forwarded.unwrap_or(peer).to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }

    pub fn check_rate(&self, client: IpAddr) -> Result<(), Refusal> {
        self.rates.check_key(&client).map_err(|early| {
            let message = format!("your address is over the limit of {} requests a minute", self.quota.burst_size());
            Refusal::TooMany(message, early.wait_time_from(self.rates.clock().now()).as_secs() + 1)
        })
    }

    pub fn forget_idle_clients(&self) {
        self.rates.retain_recent();
        self.rates.shrink_to_fit();
    }
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
