package migrate

import "context"

// noteWrites marks a partition that has any record or notification settings as written, so that an export is not
// imported over them. The older releases logged no event for those, and so may have had them through the API.
func (c conversion) noteWrites(ctx context.Context) error {
	recordCount, err := c.Conn.HLen(ctx, c.Prefix+records).Result()
	if err != nil {
		return err
	}
	hasSettings, err := c.Conn.Exists(ctx, c.Prefix+"socialsvc:notifications:settings").Result()
	if err != nil || recordCount <= 1 && hasSettings == 0 { // One field only shows that the records are there.
		return err
	}
	return c.apply(ctx, write{"HSET", meta, "written", "1"})
}
