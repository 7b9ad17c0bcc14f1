package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem/tandem/internal/backup"
	"github.com/tandem/tandem/internal/config"
	"github.com/tandem/tandem/internal/keyfile"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/wholefile"
	"github.com/tandem/tandem/natsstore"
)

func backupCommand() *cobra.Command {
	return onStore(writeBackup, &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy saves, scores, ghosts, bans and the server's key to one file",
		Long: `Copy saves, scores, ghosts, bans and the server's key to one file, which tandem restore reads.
Keep it secret, for it holds the key. A server with an embedded store must be stopped;
tandem admin backup asks a running one.`,
		Example: `  tandem backup --data /var/lib/tandem monday.backup
  tandem backup --config tandem.toml monday.backup`,
	})
}

func restoreCommand() *cobra.Command {
	var force bool
	cmd := onStore(func(cmd *cobra.Command, c *config.Config, path string) error {
		return restoreBackup(cmd, c, path, force)
	}, &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill a store from a backup",
		Long: `Check a backup, and then copy it into an empty store, embedded or not, and its key into the
data folder. Stop the servers first.`,
		Example: `  tandem restore --data /var/lib/tandem monday.backup
  tandem restore --nats nats://10.0.0.1:4222 --force monday.backup`,
	})
	cmd.Flags().BoolVar(&force, "force", false, "Replace the key and all saves, scores, ghosts and bans. Those that the backup lacks are deleted.")
	return cmd
}

// onStore gives a command one file as its argument, and those settings of serve that say
// where the store is.
func onStore(run func(cmd *cobra.Command, c *config.Config, path string) error, cmd *cobra.Command) *cobra.Command {
	var serve cobra.Command
	load := settingFlags(&serve)
	serve.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name == "config" || flag.Name == "data" || strings.HasPrefix(flag.Name, "nats") {
			cmd.Flags().AddFlag(flag)
		}
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("give one file, as in: %s monday.backup", cmd.CommandPath())
		}
		c, err := load()
		if err != nil {
			return err
		}
		return run(cmd, c, args[0])
	}
	return cmd
}

// keyIfAny returns the zero key if the data folder has none.
func keyIfAny(data string) (udp.Key, error) {
	key, err := keyfile.Read(data)
	if errors.Is(err, fs.ErrNotExist) {
		return udp.Key{}, nil
	}
	return key, err
}

func writeBackup(cmd *cobra.Command, c *config.Config, path string) error {
	if err := checkReplaceable(path); err != nil {
		return err
	}
	// A mistyped folder must not replace a good backup with an empty one.
	if _, err := os.Stat(filepath.Join(c.Store.Data, "store")); err != nil && c.Store.URL == "" {
		return fmt.Errorf("there is no store in %s; give the server's --data, --nats or --config: %w", c.Store.Data, err)
	}
	key, err := keyIfAny(c.Store.Data)
	if err != nil {
		return err
	}
	kept, err := natsstore.Open(cmd.Context(), c.Store)
	if errors.Is(err, natsstore.ErrInUse) {
		return fmt.Errorf("%w; use tandem admin backup while the server runs", err)
	} else if err != nil {
		return err
	}
	defer kept.Close()
	if err := wholefile.Write(path, wholefile.Secret, func(file io.Writer) error { return backup.Write(cmd.Context(), kept.(store.Store), key, file) }); err != nil {
		return err
	}
	contents, err := verifyBackup(path)
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s\n", path, contents)
	}
	return err
}

// checkReplaceable lets a backup replace only an earlier one, or an empty file.
func checkReplaceable(path string) error {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil // writing will say what is wrong
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file, and a backup is read back to check it; name a file", path)
	case info.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !backup.Begins(file) {
		return fmt.Errorf("%s exists and is no backup; move it, or name another file", path)
	}
	return nil
}

func verifyBackup(path string) (backup.Contents, error) {
	file, err := os.Open(path)
	if err != nil {
		return backup.Contents{}, err
	}
	defer file.Close()
	contents, err := backup.Verify(file)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return contents, err
}

func restoreBackup(cmd *cobra.Command, c *config.Config, path string, force bool) error {
	contents, err := verifyBackup(path)
	if err != nil {
		return err
	}
	present, err := keyIfAny(c.Store.Data)
	newKey := contents.Key != udp.Key{} && contents.Key != present
	if newKey && !force && (err != nil || present != udp.Key{}) {
		return fmt.Errorf("%s has another server key; give an empty --data, or --force to replace it", c.Store.Data)
	}
	c.Store.Budget = math.MaxInt64 // that is for players: the backup of a full store holds more
	kept, err := natsstore.Open(cmd.Context(), c.Store)
	if errors.Is(err, natsstore.ErrInUse) {
		return fmt.Errorf("%w; stop the server first", err)
	} else if err != nil {
		return err
	}
	defer kept.Close()
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err = backup.Restore(cmd.Context(), file, kept.(store.Store), force); errors.Is(err, backup.ErrNotEmpty) {
		return fmt.Errorf("%w; --force replaces all that it holds", err)
	} else if err == nil && newKey {
		err = keyfile.Write(c.Store.Data, contents.Key)
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "restored %s\n", contents)
	}
	return err
}
