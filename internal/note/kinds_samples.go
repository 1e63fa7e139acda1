package note

// Notes on samples of wait events and of the machine. Samples only explain a result, so none stops the gate.
var (
	UnusableSamples = define("unusable-samples", info, "Samples of [waits or of the machine](samples.md) cannot be used as they were collected", "")
	SamplesLeftOut  = define("samples-left-out", info, "Some rows or reports of a sampler were [left out](samples.md#what-is-left-out)", "")
	SamplesAssumed  = define("samples-assumed", info, "What a column of samples holds was [told from its values](samples.md#what-is-assumed)", "")
)
