package assemble

// LogOptions steer the reading of pgbench logs.
type LogOptions struct{}

type logFile struct{}

func nameLogs([]*File) {}

func (a *assembly) finishLogs() error { return nil }
