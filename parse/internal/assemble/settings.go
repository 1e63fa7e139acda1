package assemble

import (
	"path"
	"regexp"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

var (
	secretName  = regexp.MustCompile(`(?i)(password|passwd|passphrase|secret|token|api_?key|access_?key)$`)
	secretValue = regexp.MustCompile(`(?i)(password\s*=\s*)('[^']*'|\S+)|(://[^/:@\s]*:)[^@\s]+(@)`)
)

// withoutSecrets hides passwords, since reports are mailed and stored.
func withoutSecrets(name, value string) string {
	if secretName.MatchString(name) && value != "" {
		return "(hidden)"
	}
	return secretValue.ReplaceAllString(value, "$1$3(hidden)$4")
}

func (a *assembly) addSettings(file *File, line int, values map[string]string) {
	if len(values) == 0 {
		return
	}
	shown := make(map[string]string, len(values))
	for name, value := range values {
		shown[name] = withoutSecrets(name, value)
	}
	a.set.Settings = append(a.set.Settings, measure.Settings{
		Labels: label.Merge(file.Labels), Origin: measure.Origin{Source: file.Source, Line: line}, Values: shown,
	})
}

// applyAlterSystem lets postgresql.auto.conf override the postgresql.conf beside it, as the server does.
func (a *assembly) applyAlterSystem() {
	overriding := map[string]map[string]string{}
	for _, settings := range a.set.Settings {
		if folder, name := path.Split(settings.Source); name == "postgresql.auto.conf" {
			overriding[folder+"postgresql.conf"] = settings.Values
		}
	}
	for _, settings := range a.set.Settings {
		for name := range overriding[settings.Source] {
			delete(settings.Values, name)
		}
	}
}
