package main

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/lag"
	"github.com/tandem/tandem/internal/netsim"
)

func lagCommand() *cobra.Command {
	var listen, to, link string
	var seed uint64
	cmd := &cobra.Command{
		Use:     "lag --listen ADDR --to ADDR --link LINK",
		Short:   "Put a bad link between real clients and a real server",
		Long:    "Put a bad link between real clients and a real server. Each client gets a link of its own.\n\n" + netsim.Help(),
		Example: "  tandem lag --listen 127.0.0.1:7778 --to 127.0.0.1:7777 --link rtt=100ms,jitter=20ms,loss=5%",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if listen == "" || to == "" || link == "" {
				return errors.New("--listen, --to and --link are all needed; see tandem lag --help")
			}
			parsed, err := netsim.Parse(link)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("seed") {
				seed = rand.Uint64()
			}
			proxy, err := lag.Listen(listen, to, parsed, seed)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "connect to %s to reach %s over %s\n", proxy.Addr(), to, link)
			<-cmd.Context().Done()
			return proxy.Close()
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "", "the address that clients connect to")
	cmd.Flags().StringVar(&to, "to", "", "the server's address")
	cmd.Flags().StringVar(&link, "link", "", linkUsage)
	cmd.Flags().Uint64Var(&seed, "seed", 0, "decides the delays and losses (default random)")
	return cmd
}
