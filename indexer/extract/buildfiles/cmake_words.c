#include "extract/buildfiles/cmake_words.h"

#include "extract/scan/characters.h"

static const char commands[] =
    "add_compile_definitions add_compile_options add_custom_command add_custom_target "
    "add_definitions add_dependencies add_executable add_library add_link_options "
    "add_subdirectory add_test aux_source_directory block break build_command build_name "
    "cmake_file_api cmake_host_system_information cmake_language cmake_minimum_required "
    "cmake_parse_arguments cmake_path cmake_policy configure_file continue create_test_sourcelist "
    "define_property else elseif enable_language enable_testing endblock endforeach endfunction "
    "endif endmacro endwhile exec_program execute_process export export_library_dependencies file "
    "find_file find_library find_package find_path find_program fltk_wrap_ui foreach function "
    "get_cmake_property get_directory_property get_filename_component get_property "
    "get_source_file_property get_target_property get_test_property if include "
    "include_directories include_external_msproject include_guard include_regular_expression "
    "install install_files install_programs install_targets link_directories link_libraries list "
    "load_cache load_command macro make_directory mark_as_advanced math message option "
    "output_required_files project qt_wrap_cpp qt_wrap_ui remove remove_definitions return "
    "separate_arguments set set_directory_properties set_property set_source_files_properties "
    "set_target_properties set_tests_properties site_name source_group string subdir_depends "
    "subdirs target_compile_definitions target_compile_features target_compile_options "
    "target_include_directories target_link_directories target_link_libraries target_link_options "
    "target_precompile_headers target_sources try_compile try_run unset use_mangled_mesa "
    "utility_source variable_requires variable_watch while write_file";

static const char keywords[] =
    "ABSOLUTE AFTER ALIAS ALL AND APPEND BEFORE BOOL BYPRODUCTS CACHE COMMAND COMMENT COMPONENT "
    "COMPONENTS CONFIG COPYONLY DEFINED DEPENDS DESTINATION DIRECTORY EQUAL ERROR_QUIET "
    "ERROR_VARIABLE EXCLUDE_FROM_ALL EXISTS EXPORT EXPR FALSE FATAL_ERROR FILE FILEPATH FILES "
    "FILTER FIND FORCE GET GLOB GLOBAL GLOB_RECURSE GREATER GREATER_EQUAL HINTS IMPORTED IN "
    "INSERT INTERFACE INTERNAL IN_LIST IS_ABSOLUTE IS_DIRECTORY ITEMS LANGUAGES LENGTH LESS "
    "LESS_EQUAL LIBRARY LISTS MATCH MATCHALL MATCHES MODULE NAME NAMES NEW NO NOT OBJECT OFF OLD "
    "ON OPTIONAL OR OUTPUT OUTPUT_QUIET OUTPUT_VARIABLE PARENT_SCOPE PATH PATHS PATH_SUFFIXES "
    "POLICY POP_BACK POP_FRONT PREPEND PRIVATE PROPERTIES PROPERTY PUBLIC QUIET RANGE READ REGEX "
    "REMOVE REMOVE_AT REMOVE_DUPLICATES REMOVE_ITEM REPLACE REQUIRED RESULT_VARIABLE REVERSE "
    "RUNTIME SEND_ERROR SET SHARED SORT SOURCES STATIC STATUS STREQUAL STRGREATER STRING STRINGS "
    "STRIP STRLESS SUBSTRING SYSTEM TARGET TARGETS TOLOWER TOUPPER TRANSFORM TRUE VERBATIM "
    "VERSION VERSION_EQUAL VERSION_GREATER VERSION_GREATER_EQUAL VERSION_LESS VERSION_LESS_EQUAL "
    "WARNING WORKING_DIRECTORY WRITE YES";

bool cmake_is_built_in(struct slice command)
{
    return is_listed_word(command, commands);
}

enum kind cmake_defined_kind(struct slice command)
{
    static const struct {
        const char *commands;
        enum kind kind;
    } definers[] = {
        {"function", KIND_FUNCTION},
        {"macro", KIND_MACRO},
        {"foreach", KIND_LOCAL},
        {"option cmake_dependent_option", KIND_OPTION},
        {"add_executable add_library add_custom_target", KIND_TARGET},
        {"find_file find_library find_path find_program", KIND_VARIABLE},
        {"project", KIND_NAMESPACE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(definers); i++)
        if (is_listed_word(command, definers[i].commands))
            return definers[i].kind;
    return KIND_UNKNOWN;
}

bool cmake_is_keyword(struct slice word)
{
    return g_ascii_isupper(*word.data) && is_listed_word(word, keywords);
}
