import os

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy, get
from conan.tools.layout import basic_layout

required_conan_version = ">=2.0"


class MlrConan(ConanFile):
    name = "mlr"
    description = "Multiple linear regression for C++20"
    license = "MIT"
    url = "https://github.com/conan-io/conan-center-index"
    homepage = "@homepage@"
    topics = ("regression", "statistics", "least-squares", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    options = {"with_json": [True, False], "with_mpi": [True, False]}
    default_options = {"with_json": False, "with_mpi": False}
    no_copy_source = True

    def layout(self):
        basic_layout(self, src_folder="src")

    def requirements(self):
        self.requires("boost/1.88.0")
        self.requires("eigen/[>=3.4.0 <6]")
        self.requires("fast_float/8.0.2")
        if self.options.with_json:
            self.requires("nlohmann_json/3.11.3")
        if self.options.with_mpi:
            self.requires("openmpi/4.1.6")

    def package_id(self):
        self.info.clear()

    def validate(self):
        check_min_cppstd(self, 20)

    def source(self):
        get(self, **self.conan_data["sources"][self.version], strip_root=True)

    def package(self):
        source, package = self.source_folder, self.package_folder
        copy(self, "LICENSE", source, os.path.join(package, "licenses"))
        copy(self, "*", os.path.join(source, "include"), os.path.join(package, "include"))
        for pattern in ("mlr-compiled.*", "compiled/*"):
            copy(self, pattern, os.path.join(source, "cmake"), os.path.join(package, "lib", "cmake"))

    def _add_component(self, name, requires):
        component = self.cpp_info.components[name]
        component.set_property("cmake_target_name", f"mlr::{name}")
        component.requires = requires
        component.bindirs = []
        component.libdirs = []
        return component

    def package_info(self):
        # mlr::mlr is the core alone, so the target for all components needs another name.
        self.cpp_info.set_property("cmake_target_name", "mlr::all")
        self.cpp_info.set_property("cmake_build_modules", [os.path.join("lib", "cmake", "mlr-compiled.cmake")])
        core = self._add_component("mlr", ["boost::headers", "eigen::eigen3", "fast_float::fast_float"])
        core.set_property("pkg_config_name", "mlr")
        if self.settings.os in ("Linux", "FreeBSD"):
            core.system_libs = ["m", "pthread"]
        if self.options.with_json:
            self._add_component("json", ["mlr", "nlohmann_json::nlohmann_json"])
        if self.options.with_mpi:
            self._add_component("mpi", ["mlr", "openmpi::openmpi"])
