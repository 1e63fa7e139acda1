// Command pgverdict reads collected PostgreSQL output and says whether it got
// slower, by how much, and how surely.
package main

import (
	"os"

	"github.com/pgverdict/pgverdict/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
