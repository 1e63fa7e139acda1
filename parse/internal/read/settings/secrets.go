package settings

import "github.com/pgverdict/pgverdict/internal/hide"

// WithoutSecrets hides a setting's passwords before it can become a label or a variant's name.
func WithoutSecrets(name, value string) string { return hide.Setting(name, value) }
