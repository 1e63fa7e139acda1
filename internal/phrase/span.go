package phrase

// Span writes "clients=32..64", or "clients=32" if it ends where it starts.
func Span(name, from, to string) string {
	if from == to {
		return name + "=" + from
	}
	return name + "=" + from + ".." + to
}
