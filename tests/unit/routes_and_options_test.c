// The rows of the two tables that the compiler cannot check: the routes and the options.
#include "../../api/routes.h"
#include "../../src/cli/option_table.h"
#include "test.h"

// Returns a path that fits the pattern, with each brace made a letter.
static const char *path_for(const char *pattern) {
    char *path = text("%s", pattern);
    for (char *letter = path; *letter; letter++) {
        if (*letter == '{' || *letter == '}')
            *letter = 'x';
    }
    return path;
}

TEST(each_route_is_reached_by_its_own_method_and_path) {
    for (size_t number = 1; number <= routes_count(); number++) {
        const Route *route = routes_row(number);
        if (!route->method || !route->pattern || !route->handle)
            fail_msg("row %zu needs a method, a pattern and a handler", number);
        Match match = routes_match(path_for(route->pattern));
        if (routes_find(&match, route->method) != route)
            fail_msg("%s %s is hidden by the row for %s; put it above that", route->method,
                     route->pattern, routes_name(match.number));
    }
}

TEST(each_route_that_reads_a_body_has_examples_for_its_errors) {
    for (size_t number = 1; number <= routes_count(); number++) {
        const Route *route = routes_row(number);
        bool has_members = route->members[0] != NULL;
        if (has_members && !route->reads_body)
            fail_msg("%s has members, but does not read a body", route->pattern);
        if (has_members && !route->examples[SPELLING_FORM])
            fail_msg("%s needs an example of a form", route->pattern);
        cJSON *example = cJSON_Parse(route->examples[SPELLING_JSON]);
        if (route->reads_body && !cJSON_IsObject(example))
            fail_msg("%s needs an example that is a JSON object", route->pattern);
        cJSON_Delete(example);
    }
}

static bool is_taken_by_a_command(const Option *option) {
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (option->commands[command])
            return true;
    }
    return false;
}

TEST(each_option_is_whole) {
    for (size_t i = 0; i < option_count; i++) {
        const Option *option = &option_table[i];
        if (!option->flag || !option->help || !option->read)
            fail_msg("row %zu needs a flag, its help and a function that reads it", i + 1);
        if (!is_taken_by_a_command(option))
            fail_msg("no command takes --%s", option->flag);
        if (!option->is_switch && !option->value_name)
            fail_msg("--%s needs a value_name, or is_switch", option->flag);
        if (option->is_switch && option->value_name)
            fail_msg("--%s is a switch, and so can have no value_name", option->flag);
    }
}

TEST(each_flag_is_short_enough_for_its_variable_and_is_used_once) {
    for (size_t i = 0; i < option_count; i++) {
        const char *flag = option_table[i].flag;
        if (strlen(flag) > LONGEST_FLAG)
            fail_msg("--%s has over %d characters", flag, LONGEST_FLAG);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(flag, option_table[earlier].flag) == 0)
                fail_msg("--%s has two rows", flag);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_route_is_reached_by_its_own_method_and_path),
        cmocka_unit_test(each_route_that_reads_a_body_has_examples_for_its_errors),
        cmocka_unit_test(each_option_is_whole),
        cmocka_unit_test(each_flag_is_short_enough_for_its_variable_and_is_used_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
