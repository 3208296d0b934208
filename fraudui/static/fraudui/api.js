const { schema, csrf } = document.getElementById("api").dataset;

const dark = matchMedia("(prefers-color-scheme: dark)");
const followTheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followTheme);
followTheme();

SwaggerUIBundle({
  url: schema,
  dom_id: "#api",
  validatorUrl: null,
  syntaxHighlight: false,
  defaultModelsExpandDepth: -1,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrf } }),
});

// Swagger UI gives a parameter's field no name that a screen reader could say.
new MutationObserver(() => {
  for (const field of document.querySelectorAll("#api [data-param-name] :is(select, input):not([aria-label])")) {
    field.ariaLabel = field.closest("[data-param-name]").dataset.paramName;
  }
}).observe(document.getElementById("api"), { childList: true, subtree: true });
