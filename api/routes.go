package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/social"
)

// changeRows renders each kind of edge that /v1/changes takes.
var changeRows = map[social.Kind]func(r social.Result, status int) any{
	social.Follow: renderFollowChange, social.Like: renderLikeChange, social.Dislike: renderLikeChange, social.Repost: renderRepostChange,
}

// route is the one table of what the service answers. openapi.yaml describes the same routes, and
// `go generate ./api` copies their query parameters from there.
func (s *server) route(engine *gin.Engine) {
	public := engine.Group("/v1", s.authenticate(s.allowPublic))
	public.GET("/follows/:type/:id", serve(s.getFollow))
	public.GET("/likes/:type/:id", serve(s.getLike))
	public.GET("/follows/:type/:id/followers", servePage(s.listFollowers))
	public.GET("/likes/:type/:id/earliest", serve(s.listEarliest))
	public.GET("/likes/:type/:id/likers", servePage(s.listLikers))
	public.GET("/reposts/:type/:id/reposters", servePage(s.listReposters))
	public.GET("/users/:id", serve(s.getUser))
	public.GET("/users/:id/follows/:type", servePage(s.listFollowing))
	public.GET("/users/:id/likes/:type", servePage(s.listLiked))
	public.GET("/users/:id/timeline", serve(s.getUserTimeline))
	public.GET("/entities/:type/:id/timeline", serve(s.getEntityTimeline))
	public.GET("/users/:id/export", s.exportUser)
	public.POST("/state", serve(s.getStates))
	public.GET("/leaderboards/:type", serve(s.getLeaderboard))
	public.GET("/live", s.streamCounts)
	engine.GET("/v1/socket", s.openSocket) // Its caller signs in with a message.

	user := engine.Group("/v1", s.authenticate(allowUser))
	user.GET("/me", serve(s.getMe))
	user.GET("/me/timeline", serve(s.getHomeTimeline))
	user.GET("/me/timeline/new", serve(s.countNewPosts))
	user.GET("/me/requests", servePage(s.listRequests))
	user.GET("/me/close-friends", servePage(s.listOwn(social.CloseFriend)))
	user.GET("/me/suggestions", serve(s.listSuggestions))
	user.GET("/blocks", servePage(s.listOwn(social.Block)))
	user.GET("/mutes", servePage(s.listOwn(social.Mute)))
	user.POST("/changes", serve(s.applyChanges)) // Each change counts against the rate limit.

	write := engine.Group("/v1", s.authenticate(allowUser), s.limitRate)
	write.PUT("/follows/:type/:id", serve(s.changeFollow(social.Add)))
	write.DELETE("/follows/:type/:id", serve(s.changeFollow(social.Remove)))
	write.PUT("/likes/:type/:id", serve(s.changeLike(social.Like, social.Add)))
	write.DELETE("/likes/:type/:id", serve(s.changeLike(social.Like, social.Remove)))
	write.POST("/likes/:type/:id/toggle", serve(s.changeLike(social.Like, social.Toggle)))
	write.PUT("/dislikes/:type/:id", serve(s.changeLike(social.Dislike, social.Add)))
	write.DELETE("/dislikes/:type/:id", serve(s.changeLike(social.Dislike, social.Remove)))
	write.PUT("/reposts/:type/:id", serve(s.changeRepost(social.Add)))
	write.DELETE("/reposts/:type/:id", serve(s.changeRepost(social.Remove)))
	write.PUT("/blocks/:id", serve(s.changeTie(social.Block, social.Add)))
	write.DELETE("/blocks/:id", serve(s.changeTie(social.Block, social.Remove)))
	write.PUT("/mutes/:id", serve(s.changeTie(social.Mute, social.Add)))
	write.DELETE("/mutes/:id", serve(s.changeTie(social.Mute, social.Remove)))
	write.PUT("/me/close-friends/:id", serve(s.changeTie(social.CloseFriend, social.Add)))
	write.DELETE("/me/close-friends/:id", serve(s.changeTie(social.CloseFriend, social.Remove)))
	write.DELETE("/me/suggestions/:id", serve(s.dismissSuggestion))
	write.PUT("/me/followers/:id", serve(s.answerOwnFollower(s.Follows.Accept)))
	write.DELETE("/me/followers/:id", serve(s.answerOwnFollower(s.Follows.RemoveFollower)))

	owner := engine.Group("/v1", s.authenticate(allowUserOrBackend))
	owner.GET("/follows/:type/:id/requests", servePage(s.listRequestsTo))
	owner.PUT("/follows/:type/:id/followers/:userId", s.limitRate, serve(s.answerFollower(s.Follows.Accept)))
	owner.DELETE("/follows/:type/:id/followers/:userId", s.limitRate, serve(s.answerFollower(s.Follows.RemoveFollower)))

	backend := engine.Group("/v1", s.authenticate(allowBackend))
	backend.PUT("/users/:id", serve(s.putUser))
	backend.DELETE("/users/:id", serve(s.deleteUser))
	backend.DELETE("/users/:id/edges", serve(s.removeEdges))
	backend.POST("/access", serve(s.checkAccess))
	backend.GET("/entities/:type/:id", serve(s.getEntity))
	backend.PUT("/entities/:type/:id", serve(s.putEntity))
	backend.DELETE("/entities/:type/:id", serve(s.deleteEntity))
	backend.GET("/dislikes/:type/:id/dislikers", servePage(s.listDislikers))
	backend.GET("/deletions/:type/:id", serve(s.getDeletion))
	backend.GET("/events", serve(s.listEvents))

	news := engine.Group("/v1", s.requireNotifications)
	inbox := news.Group("/me/notifications", s.authenticate(allowUser))
	inbox.GET("", serve(s.listNotifications))
	inbox.GET("/unread", serve(s.getUnread))
	inbox.PUT("/read", s.limitRate, serve(s.markRead))
	inbox.GET("/settings", serve(s.getNotificationSettings))
	inbox.PUT("/settings", s.limitRate, serve(s.putNotificationSettings))
	inbox.PUT("/:id/read", s.limitRate, serve(s.markRowRead))
	inbox.DELETE("/:id", s.limitRate, serve(s.removeRow))
	news.POST("/notifications", s.authenticate(allowBackend), serve(s.postNotification))
	news.DELETE("/notifications", s.authenticate(allowBackend), serve(s.retractNotification))

	engine.GET("/healthz", serve(getHealth))
	engine.GET("/readyz", serve(s.getReadiness))
	engine.HEAD("/healthz", serve(getHealth))
	engine.HEAD("/readyz", serve(s.getReadiness))
	engine.GET("/metrics", s.getMetrics())
	engine.GET("/openapi.yaml", getDescription)
	engine.GET("/swagger/*file", swaggerUI())
	engine.GET("/swagger", redirect("swagger/index.html"))
	engine.GET("/", redirect("swagger/index.html"))

	engine.NoRoute(func(c *gin.Context) {
		fail(c, social.Errorf(social.NotFound, "there is no such route; /swagger/index.html lists them"))
	})
	engine.NoMethod(func(c *gin.Context) {
		fail(c, social.Errorf(social.MethodNotAllowed, "this route takes %s", c.Writer.Header().Get("Allow")))
	})
}
