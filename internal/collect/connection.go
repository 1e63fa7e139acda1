package collect

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"

	"github.com/pgverdict/pgverdict/internal/group"
)

// connection has libpq's keywords. Its password goes to the programs in their environment, never in an argument.
type connection map[string]string

const passwordKey, applicationKey = "password", "application_name"

// parseConnection reads what psql -d takes: keywords, a URI, or the name of a database. Its errors quote no value.
func parseConnection(text string) (c connection, err error) {
	switch scheme, rest, _ := strings.Cut(text, "://"); {
	case scheme == "postgres" && scheme != text, scheme == "postgresql" && scheme != text:
		c, err = parseURI(rest)
	case strings.Contains(text, "="):
		c, err = parseKeywords(text)
	case strings.TrimSpace(text) == "":
		c = connection{}
	default:
		c = connection{"dbname": text}
	}
	for _, key := range []string{"sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key"} {
		if c[key] != "" {
			return nil, fmt.Errorf("%s would show in a command line; put it into a service file, and write service=NAME", key)
		}
	}
	return c, err
}

var (
	keywordPair = regexp.MustCompile(`(?s)^\s*(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|[^\s'\\])(?:\\.|[^\s\\])*)|$)`)
	escaped     = regexp.MustCompile(`(?s)\\(.)`)
	plainValue  = regexp.MustCompile(`^[^\s'\\]+$`)
)

func parseKeywords(text string) (connection, error) {
	c := connection{}
	for strings.TrimSpace(text) != "" {
		m := keywordPair.FindStringSubmatch(text)
		if m == nil {
			return nil, errors.New(`the connection string is not all KEY=VALUE; a value with spaces needs single quotes, as in "options='-c jit=off'"`)
		}
		c[m[1]], text = escaped.ReplaceAllString(m[2]+m[3], "$1"), text[len(m[0]):]
	}
	return c, nil
}

var (
	uriParts = regexp.MustCompile(`(?s)^(?:([^:@/]*)(?::([^@/]*))?@)?([^/?]*)(?:/([^?]*))?(?:\?(.*))?$`)
	hostPort = regexp.MustCompile(`^(?:\[([^\]]*)\]|([^:@]*))(?::(\d*))?$`)
	errURI   = errors.New("the URI is not postgresql://USER:PASSWORD@HOST:PORT/DATABASE?KEY=VALUE; write @, / and % in a value as %40, %2F and %25")
)

// parseURI takes several hosts too, which net/url does not.
func parseURI(text string) (connection, error) {
	m := uriParts.FindStringSubmatch(text)
	var hosts, ports []string
	for address := range strings.SplitSeq(m[3], ",") {
		parts := hostPort.FindStringSubmatch(address)
		if parts == nil {
			return nil, errURI
		}
		hosts, ports = append(hosts, parts[1]+parts[2]), append(ports, parts[3])
	}
	c := connection{"user": m[1], passwordKey: m[2], "host": strings.Join(hosts, ","), "port": strings.Join(ports, ","), "dbname": m[4]}
	maps.DeleteFunc(c, func(_, value string) bool { return strings.Trim(value, ",") == "" })
	for _, parameter := range strings.FieldsFunc(m[5], func(r rune) bool { return r == '&' }) {
		key, value, found := strings.Cut(parameter, "=")
		if !found || !variableName.MatchString(key) {
			return nil, errURI
		}
		if key == "ssl" && value == "true" { // as libpq takes it from JDBC
			key, value = "sslmode", "require"
		}
		c[key] = value
	}
	for key, value := range c {
		var err error
		if c[key], err = url.PathUnescape(value); err != nil {
			return nil, errURI
		}
	}
	return c, nil
}

// String leaves the password out.
func (c connection) String() string {
	keys := group.Filter(slices.Sorted(maps.Keys(c)), func(key string) bool { return key != passwordKey })
	return strings.Join(group.Map(keys, func(key string) string {
		if plainValue.MatchString(c[key]) {
			return key + "=" + c[key]
		}
		return key + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(c[key]) + "'"
	}), " ")
}

// as is the connection under an application's name.
func (c connection) as(application string) connection {
	named := maps.Clone(c)
	named[applicationKey] = application
	return named
}

func (c connection) passwordVariable() []string {
	if password, given := c[passwordKey]; given {
		return []string{"PGPASSWORD=" + password}
	}
	return nil
}

// variables let a bare psql in the command of --before reach this server. Its options are left out, since
// they may hold only once that command has run.
func (c connection) variables() []string {
	all := c.passwordVariable()
	for _, key := range []string{"host", "hostaddr", "port", "dbname", "user", "service", "passfile", "sslmode", "sslcert", "sslkey", "sslrootcert"} {
		if value, given := c[key]; given {
			all = append(all, "PG"+strings.ToUpper(strings.Replace(key, "dbname", "database", 1))+"="+value)
		}
	}
	return all
}
