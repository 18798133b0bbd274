"""Stands in for a ConanCenter package, with its CMake names and components but the system's headers."""

from conan import ConanFile

# name: (CMake package, component, CMake target)
NAMES = {
    "boost": ("Boost", "headers", "Boost::headers"),
    "eigen": ("Eigen3", "eigen3", "Eigen3::Eigen"),
    "fast_float": ("FastFloat", "fastfloat", "FastFloat::fast_float"),
    "nlohmann_json": ("nlohmann_json", None, "nlohmann_json::nlohmann_json"),
}


class StandIn(ConanFile):
    package_type = "header-library"

    def package_info(self):
        package, component, target = NAMES[self.name]
        self.cpp_info.set_property("cmake_file_name", package)
        info = self.cpp_info.components[component] if component else self.cpp_info
        info.set_property("cmake_target_name", target)
        info.includedirs = ["/usr/include/eigen3"] if self.name == "eigen" else []
        info.bindirs = []
        info.libdirs = []
