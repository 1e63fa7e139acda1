package settings

import "regexp"

var (
	secretName  = regexp.MustCompile(`(?i)(password|passwd|passphrase|secret|token|api_?key|access_?key)$`)
	secretValue = regexp.MustCompile(`(?i)(password\s*=\s*)('[^']*'|\S+)|(://[^/:@\s]*:)[^@\s]+(@)`)
)

// WithoutSecrets hides passwords, since reports are mailed and stored:
// "host=db password=abc" becomes "host=db password=(hidden)".
func WithoutSecrets(name, value string) string {
	if secretName.MatchString(name) && value != "" {
		return "(hidden)"
	}
	return secretValue.ReplaceAllString(value, "$1$3(hidden)$4")
}
