// htmx ignores a failed request. Say so where the answer would have gone, unless it was a [data-quiet] poll.
for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, ({ detail }) => {
    if (detail.elt.matches("[data-quiet]")) return;
    const notice = document.createElement("p");
    notice.className = "notice error";
    notice.role = "alert";
    notice.textContent = "This could not be loaded. Reload the page to try again.";
    detail.target.replaceChildren(notice);
  });
}

// After a session ends, a fragment's request is redirected, and the sign-in page must not land inside a table.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname.endsWith("/sign-in/")) {
    detail.shouldSwap = false;
    location.reload();
  }
});

// <button class="unfold" aria-expanded aria-controls> stands in for <details>, which cannot hold table rows.
// With class="unfolds" it does the same, and keeps its own look.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("button.unfold, button.unfolds");
  if (!button) return;
  const folded = document.getElementById(button.getAttribute("aria-controls"));
  folded.hidden = !folded.hidden;
  button.setAttribute("aria-expanded", !folded.hidden);
  folded.dispatchEvent(new Event("unfolded", { bubbles: true }));
});
