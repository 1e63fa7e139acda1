package hide

// Error hides the passwords in what an error quotes, and the constants too if asked to.
func Error(err error, constants bool) error {
	message := byLine(err.Error(), Passwords)
	if constants {
		message = constantsInMessage(message)
	}
	if message == err.Error() {
		return err
	}
	return hiddenError{message, err}
}

type hiddenError struct {
	message string
	cause   error
}

func (e hiddenError) Error() string { return e.message }
func (e hiddenError) Unwrap() error { return e.cause }
