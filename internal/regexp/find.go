package regexp

import "slices"

// FindString is as in the standard package.
func (r *Regexp) FindString(text string) string {
	if found := r.locate(text, 1); found != nil {
		return text[found[0][0]:found[0][1]]
	}
	return ""
}

// FindStringIndex is as in the standard package.
func (r *Regexp) FindStringIndex(text string) []int {
	if found := r.locate(text, 1); found != nil {
		return slices.Clone(found[0][:2])
	}
	return nil
}

// FindStringSubmatch is as in the standard package.
func (r *Regexp) FindStringSubmatch(text string) []string { return r.AppendSubmatches(nil, text) }

// AppendSubmatches is FindStringSubmatch for a caller that has room for the result.
func (r *Regexp) AppendSubmatches(room []string, text string) []string {
	if found := r.locate(text, 1); found != nil {
		return appendSubmatches(room, text, found[0])
	}
	return nil
}

func appendSubmatches(texts []string, text string, at []int) []string {
	texts = slices.Grow(texts, len(at)/2)
	for ; len(at) > 0; at = at[2:] {
		texts = append(texts, text[max(0, at[0]):max(0, at[1])])
	}
	return texts
}

// each converts the matches, and keeps nil for none.
func each[T any](matches [][]int, convert func([]int) T) []T {
	all := slices.Grow([]T(nil), len(matches))
	for _, at := range matches {
		all = append(all, convert(at))
	}
	return all
}

// FindStringSubmatchIndex is as in the standard package.
func (r *Regexp) FindStringSubmatchIndex(text string) []int {
	if found := r.locate(text, 1); found != nil {
		return slices.Clone(found[0])
	}
	return nil
}

// FindAllString is as in the standard package.
func (r *Regexp) FindAllString(text string, n int) []string {
	return each(r.locate(text, n), func(at []int) string { return text[at[0]:at[1]] })
}

// FindAllStringIndex is as in the standard package.
func (r *Regexp) FindAllStringIndex(text string, n int) [][]int {
	matches := r.locate(text, n)
	room := make([]int, 0, 2*len(matches))
	return each(matches, func(at []int) []int {
		room = append(room, at[0], at[1])
		return room[len(room)-2 : len(room) : len(room)]
	})
}

// FindAllStringSubmatch is as in the standard package.
func (r *Regexp) FindAllStringSubmatch(text string, n int) [][]string {
	return each(r.locate(text, n), func(at []int) []string { return appendSubmatches(nil, text, at) })
}

// FindAllStringSubmatchIndex is as in the standard package.
func (r *Regexp) FindAllStringSubmatchIndex(text string, n int) [][]int {
	return each(r.locate(text, n), slices.Clone)
}

// ReplaceAllString is as in the standard package.
func (r *Regexp) ReplaceAllString(text, template string) string {
	return replaceAll(text, r.locate(text, -1), func(out []byte, at []int) []byte { return r.standard().ExpandString(out, template, text, at) })
}

func replaceAll(text string, matches [][]int, appendFor func(out []byte, at []int) []byte) string {
	if matches == nil {
		return text
	}
	out, done := make([]byte, 0, len(text)), 0
	for _, at := range matches {
		out, done = appendFor(append(out, text[done:at[0]]...), at), at[1]
	}
	return string(append(out, text[done:]...))
}

// ReplaceAllStringFunc is as in the standard package.
func (r *Regexp) ReplaceAllStringFunc(text string, replace func(string) string) string {
	return replaceAll(text, r.locate(text, -1), func(out []byte, at []int) []byte { return append(out, replace(text[at[0]:at[1]])...) })
}

// Split is as in the standard package.
func (r *Regexp) Split(text string, n int) []string {
	if text != "" && n != 0 && r.fails(text) {
		return []string{text}
	}
	return r.standard().Split(text, n)
}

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
