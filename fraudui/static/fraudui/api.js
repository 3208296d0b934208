const { schema, csrf } = document.getElementById("api").dataset;

SwaggerUIBundle({
  url: schema,
  dom_id: "#api",
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrf } }),
});
