package measure

import "time"

// Instant is a point on the one clock that all inputs share, in microseconds
// since 1970 in UTC. Only a time whose offset is known becomes one. JSON has
// it to the millisecond, as in "2026-03-02T10:00:05.120Z".
type Instant int64

// MarshalText writes the instant in UTC.
func (i Instant) MarshalText() ([]byte, error) {
	return time.UnixMicro(int64(i)).UTC().AppendFormat(nil, "2006-01-02T15:04:05.000Z"), nil
}

// UnmarshalText reads a time in the form of RFC 3339.
func (i *Instant) UnmarshalText(text []byte) error {
	at, err := time.Parse(time.RFC3339, string(text))
	*i = Instant(at.UnixMicro())
	return err
}
