package like

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"socialsvc/internal/check"
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	// ReceivedKey has each owner's sum of credits, and creditsKey the credit of each OWNER tab TYPE:ID.
	ReceivedKey = store.Key{Type: store.Hash, Pattern: "socialsvc:received"}
	creditsKey  = store.Key{Type: store.Hash, Pattern: "socialsvc:credits"}

	creditModule = runner.NewModule(files, "credit.lua",
		runner.Keys{"credits": creditsKey, "received": ReceivedKey, "owned": edge.OwnedKey, "home": edge.HomeKey},
		edge.RecordsModule, edge.OutboxModule)
)

// credits is the part that keeps likes received.
type credits struct{}

func (credits) Hooks() *runner.Module { return creditModule }

// Verify checks each owner's credit for each entity, from both sides, and then each owner's sum.
func (credits) Verify(ctx context.Context, c *check.Checker) error {
	err := check.InBatches(ctx, c, func(add func(check.Probe) error) error {
		probe := func(owner social.ID, e social.Entity) error {
			return add(check.Probe{
				To: c.Edges.PartitionOfUser(owner), Topic: creditModule.Name, User: owner, Entity: e,
				Report: func(held, truth string) {
					c.Fault("wrong count: the credit of %q for %s is %s, and should be %s", owner, e, cmp.Or(held, "absent"), cmp.Or(truth, "absent"))
				},
			})
		}
		probeField := func(field string) error {
			owner, ref, _ := strings.Cut(field, "\t")
			e, err := c.Edges.Types.ParseRef(ref)
			if err != nil {
				return fmt.Errorf("the credit %q is not one of socialsvc's: %w", field, err)
			}
			return probe(social.ID(owner), e)
		}
		err := c.Edges.ScanRecords(ctx, func(_ *store.Partition, e social.Entity, record edge.Record) error {
			if record.Owner == "" {
				return nil
			}
			return probe(record.Owner, e)
		})
		for _, p := range c.Edges.Partitions {
			if err == nil {
				err = c.Edges.ScanHash(ctx, creditsKey.In(p), func(field, _ string) error { return probeField(field) })
			}
			if err == nil {
				err = c.Edges.Each(ownedIn(p), func(row social.Row) error { return probeField(string(row.ID)) })
			}
		}
		return err
	}, c.Ask)
	for i := 0; err == nil && i < len(c.Edges.Partitions); i++ {
		err = auditSums(ctx, c, c.Edges.Partitions[i])
	}
	return err
}

func ownedIn(p *store.Partition) edge.List { return edge.List{Partition: p, Key: edge.OwnedKey.In(p)} }
