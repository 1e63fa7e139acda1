package regexp

// FindString is as in the standard package.
func (r *Regexp) FindString(text string) string {
	if r.fails(text) {
		return ""
	}
	return r.standard().FindString(text)
}

// FindStringIndex is as in the standard package.
func (r *Regexp) FindStringIndex(text string) []int {
	if r.fails(text) {
		return nil
	}
	return r.standard().FindStringIndex(text)
}

// FindStringSubmatch is as in the standard package.
func (r *Regexp) FindStringSubmatch(text string) []string {
	if r.fails(text) {
		return nil
	}
	return r.standard().FindStringSubmatch(text)
}

// FindStringSubmatchIndex is as in the standard package.
func (r *Regexp) FindStringSubmatchIndex(text string) []int {
	if r.fails(text) {
		return nil
	}
	return r.standard().FindStringSubmatchIndex(text)
}

// FindAllString is as in the standard package.
func (r *Regexp) FindAllString(text string, n int) []string {
	if r.fails(text) {
		return nil
	}
	return r.standard().FindAllString(text, n)
}

// FindAllStringIndex is as in the standard package.
func (r *Regexp) FindAllStringIndex(text string, n int) [][]int {
	if r.fails(text) {
		return nil
	}
	return r.standard().FindAllStringIndex(text, n)
}

// FindAllStringSubmatch is as in the standard package.
func (r *Regexp) FindAllStringSubmatch(text string, n int) [][]string {
	if r.fails(text) {
		return nil
	}
	return r.standard().FindAllStringSubmatch(text, n)
}

// FindAllStringSubmatchIndex is as in the standard package.
func (r *Regexp) FindAllStringSubmatchIndex(text string, n int) [][]int {
	if r.fails(text) {
		return nil
	}
	return r.standard().FindAllStringSubmatchIndex(text, n)
}

// ReplaceAllString is as in the standard package.
func (r *Regexp) ReplaceAllString(text, template string) string {
	if r.fails(text) {
		return text
	}
	return r.standard().ReplaceAllString(text, template)
}

// ReplaceAllStringFunc is as in the standard package.
func (r *Regexp) ReplaceAllStringFunc(text string, replace func(string) string) string {
	if r.fails(text) {
		return text
	}
	return r.standard().ReplaceAllStringFunc(text, replace)
}

// Split is as in the standard package.
func (r *Regexp) Split(text string, n int) []string { return r.standard().Split(text, n) }

// SubexpNames is as in the standard package.
func (r *Regexp) SubexpNames() []string { return r.standard().SubexpNames() }

// SubexpIndex is as in the standard package.
func (r *Regexp) SubexpIndex(name string) int { return r.standard().SubexpIndex(name) }

// Find is as in the standard package.
func (r *Regexp) Find(text []byte) []byte { return r.standard().Find(text) }

// FindSubmatch is as in the standard package.
func (r *Regexp) FindSubmatch(text []byte) [][]byte { return r.standard().FindSubmatch(text) }

// ReplaceAll is as in the standard package.
func (r *Regexp) ReplaceAll(text, template []byte) []byte {
	return r.standard().ReplaceAll(text, template)
}

// ReplaceAllFunc is as in the standard package.
func (r *Regexp) ReplaceAllFunc(text []byte, replace func([]byte) []byte) []byte {
	return r.standard().ReplaceAllFunc(text, replace)
}
