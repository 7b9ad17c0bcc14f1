package config

import (
	"github.com/tandem/tandem/internal/discovery"
	"github.com/tandem/tandem/internal/limits"
)

// settings declares every setting. Tables come last, as they must in a file.
func (c *Config) settings() []setting {
	s := &c.Server
	return []setting{
		{key: "listen", value: text(&s.Listen, listenAddress), required: true,
			help: "The host:port to serve on, over UDP and TCP. 0.0.0.0:7777 takes players from other machines."},
		{key: "data", value: path(&s.Data), required: true,
			help: "The folder that keeps the server's key, the embedded store, certificates and recordings."},
		{key: "public_address", value: text(&s.PublicAddress, publicAddress),
			help: "The host:port at which players reach this node, if that is not where it listens."},
		{key: "public_url", value: text(&s.PublicURL, publicURL),
			help: "The https://host/prefix at which players reach this node through a TLS proxy."},
		{key: "lan", value: text(&s.LAN.Name, discovery.CheckText),
			help: "The name under which players on the same network find this server. With it, listen is 0.0.0.0:7777 unless it is set."},
		{key: "origins", value: list(&s.Origins, origin),
			help: "The sites whose pages may connect, such as https://game.example, or *. With none, pages from localhost may."},
		{key: "trusted_proxies", value: list(&s.TrustedProxies, proxy),
			help: "The addresses or ranges of the proxies whose X-Forwarded-For is believed."},
		{key: "webtransport", value: boolean(&c.WebTransport),
			help: "Whether browsers may connect over WebTransport, and not only over WebSocket."},

		{key: "tls_cert", value: path(&c.TLSCert),
			help: "A PEM file with the certificate and its chain. It is read again when it changes."},
		{key: "tls_key", value: path(&c.TLSKey),
			help: "A PEM file with that certificate's private key."},
		{key: "domain", value: text(&c.Domain, domain),
			help: "This node's name. Without tls_cert, it gets a certificate by ACME and accepts the authority's terms."},
		{key: "acme_directory", value: text(&c.ACMEDirectory, httpsURL), required: true,
			help: "The URL of the certificate authority."},
		{key: "acme_ca", value: path(&c.ACMECA),
			help: "A PEM file with the roots to trust at that URL, for a private authority."},
		{key: "acme_email", value: text(&c.ACMEEmail, nil),
			help: "Where the authority may write about problems."},
		{key: "acme_http", value: text(&c.ACMEHTTP, listenAddress),
			help: "The host:port that answers the authority's HTTP check. By default port 80, or none if the public port is 443."},

		{key: "nats", value: text(&c.Store.URL, natsURLs), secret: true,
			help: "The URLs of a NATS cluster, with commas between them. Without it the store is embedded, in the data folder."},
		{key: "nats_credentials", value: path(&c.Store.Credentials),
			help: "A NATS .creds file, or a file with a user's nkey seed."},
		{key: "nats_ca", value: path(&c.Store.CA),
			help: "A PEM file with the roots that vouch for the NATS servers, if the system's do not."},
		{key: "nats_cert", value: path(&c.Store.Cert),
			help: "A PEM file with this node's certificate, if NATS asks for one."},
		{key: "nats_key", value: path(&c.Store.Key),
			help: "A PEM file with that certificate's private key."},
		{key: "nats_replicas", value: number(&c.Store.Replicas, 0, 5),
			help: "How many NATS servers keep each value, when the store is first made. 0 is 3 on a cluster, and else 1."},
		{key: "nats_prefix", value: text(&c.Store.Prefix, word), required: true,
			help: "What the names of streams and subjects start with, so that deployments can share a NATS."},
		{key: "region", value: text(&s.Region, regionName),
			help: "This deployment's name among the regions."},

		{key: "only_listed_apps", value: boolean(&s.OnlyListedApps),
			help: "Whether apps that have no table under [apps] are refused."},
		{key: "admin_token", value: text(&c.AdminToken, atLeast(16)), secret: true, noFlag: true,
			help: "The secret that opens the dashboard, the admin API, metrics and profiles."},
		{key: "log_format", value: text(&c.LogFormat, oneOf("text", "json")), required: true,
			help: "The form of the log on standard error: text or json."},
		{key: "log_level", value: text(&c.LogLevel, oneOf("debug", "info", "warn", "error")), required: true,
			help: "The least that is logged: debug, info, warn or error."},
		{key: "drain_timeout", value: duration(&c.DrainTimeout),
			help: "How long SIGTERM waits for the rooms to be handed over or parked."},
		{key: "loops", value: number(&s.Loops, 0, 256),
			help: "How many cores run rooms. 0 is all of them."},
		{key: "store_bytes", value: number(&c.Store.Budget, 1, 1<<62),
			help: "The size of the embedded store at which saves and scores are refused."},
		{key: "recording_bytes", value: number(&s.RecordingBytes, 0, 1<<62),
			help: "The disk budget for recordings."},
		{key: "only_hosts_record", value: boolean(&s.OnlyHostsRecord),
			help: "Whether creating a recorded room needs its app's host key."},

		{key: "regions", value: regionTable(&s.Regions),
			help:    "The address of each region, this one too, by its name.",
			example: "eu = \"https://eu.game.example\"\nus = \"https://us.game.example\""},
		{key: "host_keys", value: hostKeyTable(&s.HostKeys), secret: true, noFlag: true,
			help:    "By app, the secret that its headless hosts connect with.",
			example: `race = "a long random secret"`},
		{key: "apps", value: appTable(&s.Apps),
			help:    "Each game's own settings, by its app's id.",
			example: appsExample},
		{key: "limits", value: limitTable(&s.Limits),
			help:    "Limits, by the names in docs/limits.md.",
			example: defaultLimits()},
	}
}

func defaultLimits() (lines string) {
	for l, initial := range limits.Defaults() {
		lines += limits.Limit(l).String() + " = " + literal(initial) + "\n"
	}
	return lines
}
