package project

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestImportsPointOneWay(t *testing.T) {
	const libraries = `cobra|toml|nats|quic-go|prometheus`
	const shells = `tandem$|tandem/(server|tandemtest|cmd|internal/(pump|socket|websock|sim|lag))`
	const forTests = `^testing$|tandem/(tandemtest|internal/(browsertest|natstest|testca|platformer|store/storetest|snapshot/workload))`
	for packages, banned := range map[string]string{
		".":                                    libraries + `|tandem/(server|internal/(relay|lobby|sim|netsim))`,
		"./server":                             libraries + `|tandem$|tandem/internal/(sim|netsim)`,
		"./internal/relay ./internal/session":  shells,
		"./motion ./authority ./match ./couch": libraries + `|tandem/(server|internal/(relay|lobby|sim|netsim))`,
		"./internal/room ./internal/protocol":  shells + `|tandem/internal/(relay|session|lobby|store|udp|ws)$`,
		"./cmd/tandem ./sdk/c/library":         forTests,
		"./sdk/c/library":                      libraries,
	} {
		for _, dependency := range goList(t, append([]string{"-deps"}, strings.Fields(packages)...)...) {
			if regexp.MustCompile(banned).MatchString(dependency) {
				t.Errorf("%s depends on %s", packages, dependency)
			}
		}
	}
}

func TestTheLogicHasNoClockSocketGoroutineOrRandomnessOfItsOwn(t *testing.T) {
	impure := regexp.MustCompile(`time\.(Now|Since|Until|Sleep|After|NewTi)|(?m)^\s*go \w|"(net|os|crypto/rand)"|\brand\.(N|(Int|Uint|Float|Perm|Shuffle)\w*)\(`)
	for _, dir := range goList(t, "-deps", "-f", "{{if .Module}}{{if .Module.Main}}{{.Dir}}{{end}}{{end}}", "./internal/relay", "./internal/session", "./internal/ws", "./internal/discovery") {
		files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, file := range files {
			if found := impure.FindString(read(t, file)); found != "" && !strings.HasSuffix(file, "_test.go") {
				t.Errorf("%s has %s", file, found)
			}
		}
	}
}
