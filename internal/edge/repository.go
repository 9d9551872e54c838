// Package edge is the repository layer: the table of kinds, the pair of sorted sets behind each edge,
// and the lists, records and log that every feature shares. It reads for no viewer; access does.
package edge

import (
	"context"
	"time"

	"socialsvc/internal/jobs"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Options are a Repository's settings.
type Options struct {
	Retention      int  // events kept in each partition's log; 0 trims none
	RegisteredOnly bool // whether only what the backend has registered exists
}

// Repository keeps edges in a store.
type Repository struct {
	*runner.Runner
	*Table
	options Options
}

// New returns a Repository for the kinds in a table, which must not change afterwards.
func New(r *runner.Runner, table *Table, options Options) *Repository {
	table.supply(r)
	r.Supply(SettingsModule, map[string]any{
		"userType": r.Types.User("").Type.Code, "partitions": len(r.Partitions),
		"retention": options.Retention, "registeredOnly": options.RegisteredOnly,
	})
	return &Repository{Runner: r, Table: table, options: options}
}

// Require turns what a record says of an entity into the error that reading it gives, if any.
func (r *Repository) Require(e social.Entity, status Status) error {
	switch {
	case status == Deleted:
		return social.Errorf(social.Deleted, "%s has been deleted", e)
	case status == Unknown && r.options.RegisteredOnly:
		return social.Errorf(social.NotFound, "%s is not registered", e)
	}
	return nil
}

// AsCaller rewords Require's error for a user who is the caller, not the target.
func AsCaller(user social.ID, err error) error {
	switch social.CodeOf(err) {
	case social.Deleted:
		return social.Errorf(social.AccountDeleted, "the account %q has been deleted", user)
	case social.NotFound:
		return social.Errorf(social.CallerNotRegistered, "the user %q is not registered", user)
	}
	return err
}

const expireStep = 500

var expireReplies = RepliesModule.Writer("expire")

// ExpiredReplies is the job that removes idempotency records once their hour is over.
func (r *Repository) ExpiredReplies() jobs.Queue {
	return jobs.Queue{
		Name: "idempotency records", Key: expiriesKey, Timed: true, Whole: true, AtOnce: 2, Pause: 10 * time.Second,
		Run: func(ctx context.Context, p *store.Partition, _ string) error {
			for ctx.Err() == nil {
				reply, err := r.Run(runner.Call{Partition: p, Function: expireReplies, Args: []string{runner.Number(expireStep)}, Cost: expireStep / RowsPerWrite})
				if err != nil || reply.Int(0) < expireStep {
					return err
				}
			}
			return nil
		},
	}
}
