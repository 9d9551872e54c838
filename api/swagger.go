package api

import (
	_ "embed"
	"net/http"
	"net/http/httptest"

	"github.com/gin-gonic/gin"
	swaggerfiles "github.com/swaggo/files"
	ginswagger "github.com/swaggo/gin-swagger"
)

const swaggerPage = "/swagger/index.html"

//go:embed openapi.yaml
var description []byte

func getDescription(c *gin.Context) { c.Data(http.StatusOK, "application/yaml", description) }

// redirect sends a relative address as it is, so that it keeps a proxy's prefix. http.Redirect
// would resolve it against the path that the proxy passed on.
func redirect(relative string) gin.HandlerFunc {
	return func(c *gin.Context) {
		c.Header("Location", relative)
		c.Status(http.StatusFound)
	}
}

func swaggerUI() gin.HandlerFunc {
	ui := ginswagger.WrapHandler(swaggerfiles.NewHandler(),
		ginswagger.URL("../openapi.yaml"))

	// gin-swagger takes the folder of its assets from its first request, for good.
	first, _ := gin.CreateTestContext(httptest.NewRecorder())
	first.Request = httptest.NewRequest(http.MethodGet, swaggerPage, nil)
	ui(first)

	return func(c *gin.Context) {
		if c.Param("file") == "/" {
			redirect("index.html")(c)
			return
		}
		ui(c)
	}
}
