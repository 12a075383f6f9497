import shutil

from playwright.sync_api import expect

from tests.browser.lab import Lab, serve

LESSON, WIDGETS = "02_hierarchical_clustering.ipynb", 3


def test_a_saved_lesson_says_how_to_carry_on_after_the_server_restarts(lab, tmp_path):
    def notices(tab):
        return tab.page.get_by_text("Not running.").locator("visible=true")

    browser = lab.page.context.browser
    with serve(tmp_path) as server:
        shutil.copy(tmp_path / "lessons" / LESSON, tmp_path / "lessons/whole.ipynb")
        tab = Lab(server, browser)
        tab.open(LESSON)
        for _ in range(5):
            tab.command("notebook:run-cell-and-select-next")
        expect(tab.widgets).to_have_count(1)
        expect(notices(tab)).to_have_count(0)
        tab.command("docmanager:save")
        tab.open("whole.ipynb")
        tab.run_all()
        expect(tab.widgets).to_have_count(WIDGETS)
        expect(notices(tab)).to_have_count(0)
        tab.command("docmanager:save")
        tab.page.close()
    with serve(tmp_path) as server:
        tab = Lab(server, browser)
        for name, shown in [(LESSON, 1), ("whole.ipynb", WIDGETS)]:
            tab.open(name)
            expect(notices(tab)).to_have_count(shown)
            errors = tab.page.locator(".jp-OutputArea").get_by_text("model not found")
            if name == "whole.ipynb":  # which is trusted, so JupyterLab looks for its widgets
                expect(errors).to_have_count(shown)
            expect(errors.locator("visible=true")).to_have_count(0)
            tab.run_all()  # as the notice says
            expect(tab.widgets).to_have_count(WIDGETS)
            expect(notices(tab)).to_have_count(0)
        tab.page.close()
