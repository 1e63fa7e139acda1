package cli

import "github.com/spf13/cobra"

func (f *flags) addMail(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.report.MailFrom, "mail-from", "", "the sender's `ADDRESS`, for .eml")
	set.StringArrayVar(&f.report.MailTo, "mail-to", nil, "a recipient's `ADDRESS`, for .eml (repeatable)")
	set.StringVar(&f.report.MailSubject, "mail-subject", "", "the `SUBJECT`, for .eml (default: the verdict)")
}
